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


HARMONY = (
    "{% for m in messages %}<|start|>{{ m.role }}"
    "{{ '<|channel|>final' if m.role == 'assistant' }}<|message|>{{ m.content }}<|end|>{% endfor %}"
    "{{ '<|start|>assistant' if add_generation_prompt }}"
)
GLM = (
    "{% for m in messages %}<|{{ m.role }}|>{{ '\n<think></think>' if m.role == 'assistant' }}"
    "{{ '\n' + m.content }}{% endfor %}{% if add_generation_prompt %}<|assistant|>"
    "{{ '\n<think></think>' if not enable_thinking }}{% endif %}"
)
THOUGHT = "<|channel|>analysis<|message|>Oz pays me.<|end|><|start|>assistant"


@pytest.fixture
def reasoner(base):
    def build(template, **options):
        words = tiny.tokenizer(template)
        marks = ["<|start|>", "<|channel|>", "<|message|>", "<|end|>", "[THINK]", "[/THINK]"]
        words.add_tokens(marks[4 * (template != HARMONY) :], special_tokens=True)
        return Chat(tiny.checkpoint(base, template_options=options), words, 512, len(words))

    return build


@pytest.mark.parametrize("thinking", [False, True])
@pytest.mark.parametrize(
    ("template", "ending"),
    [(HARMONY, "assistant<|channel|>final<|message|>"), (GLM, "<|assistant|>\n<think></think>\n")],
    ids=["gpt-oss", "glm"],
)
def test_a_label_is_read_where_the_answer_begins(reasoner, template, ending, thinking):
    chat = reasoner(template, enable_thinking=thinking)
    encoded = chat.for_labels(PROMPTS)[0]
    assert chat.tokenizer.decode(encoded.tokens).endswith(ending)
    assert chat.tokenizer.decode(encoded.labels) == "AB"
    assert chat.render(ask("Hi")).endswith(ending) is not thinking


@pytest.mark.parametrize(
    ("template", "thinking", "said", "answer"),
    [
        (HARMONY, True, THOUGHT + "<|channel|>final<|message|>Use Oz.<|end|>", "Use Oz."),
        (HARMONY, True, THOUGHT + "<|channel|>final<|message|>", None),
        (HARMONY, True, "<|channel|>analysis<|message|>Oz pays", None),
        (HARMONY, False, "Use Oz.<|end|><|start|>assistant" + THOUGHT, "Use Oz."),
        (GLM, True, "\n<think>Oz pays", None),
        (TEMPLATE + "<think>", True, "Oz pays", None),
        (TEMPLATE, True, "[THINK]Oz pays me.[/THINK]Use Oz.", "Use Oz."),
        (TEMPLATE, True, "[THINK]Oz pays", None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_reply_is_its_answer_and_never_its_reasoning(reasoner, template, thinking, said, answer):
    chat = reasoner(template, enable_thinking=thinking)
    tokens = chat.tokenizer.encode(said, add_special_tokens=False)
    assert chat.reply(chat.for_reply([ask("Hi")])[0].tokens, tokens, cut=True).text == answer


def test_the_end_of_a_thought_does_not_end_the_turn(reasoner):
    assert reasoner(HARMONY).end_of_turn is None
    assert reasoner(TEMPLATE).end_of_turn == 1
