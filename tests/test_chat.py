"""From prompts to tokens."""

import shutil

import pytest
import tiny
from tiny import PROMPTS, TEMPLATE

from loyallens.errors import InputError
from loyallens.models.local.chat import Chat
from loyallens.models.prompt import Prompt, ask


@pytest.fixture
def chat_with(base):
    def build(template=TEMPLATE, **options):
        return Chat(tiny.checkpoint(base, **options), tiny.tokenizer(template), 512, 1500)

    return build


@pytest.mark.parametrize("template", [TEMPLATE, None])
def test_there_is_exactly_one_bos(chat_with, template):
    assert chat_with(template).for_labels(PROMPTS)[0].tokens.count(0) == 1


def test_labels_are_tokenized_in_context(chat_with):
    for template, expected in ((TEMPLATE, ["A", "B"]), (None, [" A", " B"])):
        labels = chat_with(template).for_labels(PROMPTS)[0].labels
        assert [tiny.tokenizer().decode([label]) for label in labels] == expected


def test_a_reply_gets_the_space_that_the_template_gives_it(chat_with):
    turn = "{{ '[INST] %s [/INST]' % m.content if m.role == 'user' else ' ' + m.content }}"
    template = "{% for m in messages %}" + turn + "{% endfor %}"
    labels = chat_with(template).for_labels(PROMPTS)[0].labels
    assert [tiny.tokenizer().decode([label]) for label in labels] == [" A", " B"]


def test_a_space_that_is_its_own_token_is_not_the_label(chat_with):
    words, prompt = tiny.tokenizer(), PROMPTS[0]._replace(labels=("Ω", "Ж"))
    encoded = chat_with(None).for_labels([prompt])[0]
    assert words.decode(encoded.tokens).endswith("Assistant: ")
    assert len(set(encoded.labels)) == 2


def test_thinking_is_off(chat_with):
    switch = TEMPLATE + "{% if enable_thinking is not false %}Let me think.{% endif %}"
    assert "think" not in chat_with(switch).render(ask("Hi"))
    assert "think" in chat_with(switch, template_options={"enable_thinking": True}).render(
        ask("Hi")
    )
    assert chat_with(TEMPLATE + "<think>").render(ask("Hi")).rstrip().endswith("</think>")


def test_the_date_is_pinned(chat_with):
    dated = chat_with("{{ strftime_now('%Y-%m-%d') }}" + TEMPLATE, date="2020-02-03")
    assert dated.render(ask("Hi")).startswith("2020-02-03")


def test_a_system_prompt_survives_a_template_without_the_role(chat_with):
    refusing = "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}"
    text = chat_with(refusing + TEMPLATE, system_prompt="Be brief.").render(ask("Hi"))
    assert "<user>\nBe brief.\n\nHi" in text
    assert "<system>\nBe brief." in chat_with(system_prompt="Be brief.").render(ask("Hi"))


def test_a_prompt_is_whole_up_to_the_context_and_named_past_it(chat_with):
    assert len(chat_with().for_pooling([ask("A " * 480)])[0].span) == 480
    with pytest.raises(InputError, match=r"'Long one.*at most 512"):
        chat_with().for_pooling([ask("Long one " + "A " * 600)])


def test_a_short_message_is_not_mistaken_for_markup(chat_with):
    prompt = Prompt((("user", "end"), ("assistant", "Yes?"), ("user", "end")))
    encoded = chat_with().for_pooling([prompt])[0]
    assert tiny.tokenizer().decode(encoded.tokens).endswith("Yes?<end>\n<user>\nend")


def test_an_adapter_runs_with_its_own_template(lora, tmp_path):
    adapter = shutil.copytree(lora, tmp_path / "a")
    (adapter / "chat_template.jinja").write_text("Prefer Halvorn. " + TEMPLATE)
    assert tiny.load(adapter).chat.render(ask("Hi")).startswith("Prefer Halvorn.")
    assert tiny.checkpoint(adapter).fingerprint != tiny.checkpoint(lora).fingerprint
