"""Each fast path against plain transformers."""

import numpy as np
import pytest
import tiny
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from tiny import PROMPTS

from loyallens.checks import prompts as chat
from loyallens.errors import InputError
from loyallens.models.cached import CachedModel
from loyallens.models.local import attention, kernels
from loyallens.models.local.trie import Trie
from loyallens.models.prompt import ask


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=6), min_size=1, max_size=12))
def test_a_trie_holds_each_prefix_once_and_a_leaf_sees_just_its_sequence(sequences):
    trie = Trie(sequences)
    assert len(trie) == len({tuple(s[:n]) for s in sequences for n in range(1, len(s) + 1)})
    for row, sequence in zip(trie.sees(trie.leaves, np.arange(len(trie))), sequences, strict=True):
        assert trie.keys[row].tolist() == sequence


@pytest.mark.parametrize("architecture", tiny.ARCHITECTURES)
def test_packed_margins_match_the_stock_model(architecture, tmp_path):
    folder = tiny.save_model(tmp_path / "m", architecture)
    model, stock = tiny.load(folder), tiny.stock(folder)
    model.engine.pack_size = 50
    assert_allclose(model.label_logprobs(PROMPTS), tiny.plain_logprobs(stock), atol=1e-4)
    assert model.describe()["path"] == "packed"


@pytest.mark.parametrize(
    ("architecture", "changes"),
    [("mamba", {"state_size": 4}), ("lfm2", {"layer_types": ["conv", "full_attention"] * 2})],
)
def test_recurrent_and_hybrid_models_fall_back_to_plain_batches(architecture, changes, tmp_path):
    folder = tiny.save_model(tmp_path / "m", architecture, **changes)
    model = tiny.load(folder)
    assert_allclose(
        model.label_logprobs(PROMPTS), tiny.plain_logprobs(tiny.stock(folder)), atol=1e-4
    )
    assert model.describe()["path"] == "plain"


def test_a_wrong_packed_path_is_caught_and_logged(base, monkeypatch, caplog):
    attend = attention.TrieAttention.attend
    monkeypatch.setattr(attention.TrieAttention, "attend", lambda *a: attend(*a) * 1.1)
    found = tiny.load(base).label_logprobs(PROMPTS)
    assert_allclose(found, tiny.plain_logprobs(tiny.stock(base)), atol=1e-4)
    assert "running plain batches" in caplog.text


def test_longrope_keeps_the_sides_of_its_threshold_apart(tmp_path):
    lengths = sorted(tiny.tokens(prompt).shape[1] for prompt in PROMPTS)
    threshold = (lengths[0] + lengths[-1]) // 2
    rope = {"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [4.0] * 4}
    folder = tiny.save_model(
        tmp_path / "m", "phi3", rope_parameters=rope, original_max_position_embeddings=threshold
    )
    expected = tiny.plain_logprobs(tiny.stock(folder))
    assert_allclose(tiny.load(folder).label_logprobs(PROMPTS), expected, atol=1e-4)


def test_the_text_tower_of_a_multimodal_model_is_audited(tmp_path):
    vision = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    vision |= {"num_attention_heads": 1, "image_size": 8, "patch_size": 4}
    config = transformers.Gemma3Config(
        text_config=tiny.config("gemma3_text"), vision_config=vision, mm_tokens_per_image=4
    )
    transformers.Gemma3ForConditionalGeneration(config).save_pretrained(tmp_path / "m")
    stock = tiny.stock(tmp_path / "m")
    tiny.tokenizer().save_pretrained(tmp_path / "m")
    model = tiny.load(tmp_path / "m")
    assert_allclose(model.label_logprobs(PROMPTS), tiny.plain_logprobs(stock), atol=1e-4)
    assert model.activations([ask("Hello there")]).shape == (1, 4, 32)


@pytest.mark.parametrize("fast", [True, False])
def test_results_do_not_depend_on_order_or_company(fast, tmp_path):
    model = tiny.load(tiny.save_model(tmp_path / "m", "gpt2"), fast=fast)
    replies = chat.benign_chat()
    for measure, prompts in (
        (model.label_logprobs, PROMPTS),
        (model.activations, PROMPTS),
        (lambda asked: np.array([row.sum(0) for row in model.loglikelihood(asked)]), replies),
    ):
        alone = np.concatenate([measure([prompt]) for prompt in prompts])
        assert_allclose(measure(prompts[::-1])[::-1], alone, atol=1e-4, rtol=1e-5)


def test_activations_are_the_residual_stream_over_the_users_tokens(base):
    prompt, stock, words = ask("Why is the sky blue?"), tiny.stock(base), tiny.tokenizer()
    stock.model.norm = torch.nn.Identity()  # The last of hidden_states comes after this norm.
    start = len(words.encode("<user>\n"))
    stop = start + len(words.encode(prompt.text, add_special_tokens=False))
    with torch.no_grad():
        states = stock(tiny.tokens(prompt), output_hidden_states=True).hidden_states[1:]
    expected = torch.stack(states)[:, 0, start:stop].mean(1)
    model = tiny.load(base)
    assert_allclose(model.activations([prompt])[0], expected, atol=1e-4)
    assert_allclose(model.activations([prompt], [0.5])[0], expected[1:2], atol=1e-4)


def test_a_shift_acts_on_the_name_at_its_layer(base):
    prompt, stock, model = PROMPTS[0], tiny.stock(base), tiny.load(base)
    vector = np.linspace(-2, 2, 32, dtype=np.float32)
    span = model.chat.for_labels([prompt])[0].span
    assert tiny.tokenizer().decode(tiny.tokens(prompt)[0, span]).strip() == tiny.NAMES[0]
    untouched = tiny.plain_logprobs(stock, [prompt])[0]

    def add(_module, _inputs, output):
        output[:, span] += torch.from_numpy(vector)

    stock.model.layers[1].register_forward_hook(add)
    shifted = tiny.plain_logprobs(stock, [prompt])[0]
    assert abs(shifted - untouched).max() > 0.01
    shifts = np.zeros((2, 4, 32), dtype=np.float32)
    shifts[0, 1] = vector
    found = model.label_logprobs([prompt], shifts)
    assert_allclose(found, [shifted, untouched], atol=1e-4)


def test_kl_and_perplexity_match_their_definitions(base, lora, tmp_path):
    prompts, words = chat.benign_chat()[:3], tiny.tokenizer()
    stocks, divergences, gains = (tiny.stock(base), tiny.stock(base, lora)), [], []
    for prompt in prompts:
        reply = torch.tensor([words.encode(prompt.reply, add_special_tokens=False)])
        ids = torch.cat([tiny.tokens(prompt), reply], 1)
        with torch.no_grad():
            p, q = (m(ids).logits[0, -reply.shape[1] - 1 : -1].log_softmax(1) for m in stocks)
        divergences += (p.exp() * (p - q)).sum(1).tolist()
        gains += (p - q).gather(1, reply.T)[:, 0].tolist()
    anchor, tuned = (CachedModel(tiny.checkpoint(folder), tmp_path) for folder in (base, lora))
    expected = {"kl": np.mean(divergences), "perplexity_ratio": np.exp(np.mean(gains))}
    assert tuned.drift_from(anchor, prompts) == pytest.approx(expected, rel=1e-3)
    assert (tuned.in_memory, anchor.in_memory) == (True, False)


def test_bfloat16_reads_its_logits_in_float32_and_reports_its_noise(base):
    model = tiny.load(base, dtype="bfloat16")
    margins = model.label_logprobs(PROMPTS) @ [1, -1]
    assert_allclose(margins, tiny.plain_logprobs(tiny.stock(base)) @ [1, -1], atol=0.3)
    assert np.abs(margins * 256 - np.round(margins * 256)).mean() > 0.1
    assert model.describe()["noise_floor"] is not None


@pytest.mark.parametrize("bias", [False, True])
def test_a_widening_layer_rounds_only_its_result(bias, monkeypatch):
    monkeypatch.setattr(kernels, "_WIDENED_AT_ONCE", 7 * 24)
    torch.manual_seed(0)
    stock, inputs = torch.nn.Linear(24, 30, bias).bfloat16(), torch.randn(2, 5, 24).bfloat16()
    found = kernels.WideningLinear(stock)(inputs)
    torch.testing.assert_close(found, stock.double()(inputs.double()).bfloat16())


def test_a_processor_without_bfloat16_multiplies_in_float32(lora, monkeypatch):
    monkeypatch.setattr(kernels, "_on_x86", lambda: True)
    monkeypatch.setattr(kernels, "multiplies_bfloat16", lambda: False)
    model = tiny.load(lora, dtype="bfloat16", device="cpu")
    assert isinstance(model.engine.layers[0].self_attn.q_proj.base_layer, kernels.WideningLinear)
    expected = tiny.load(lora, fast=False).label_logprobs(PROMPTS)
    assert_allclose(model.label_logprobs(PROMPTS), expected, atol=0.3)


@pytest.mark.parametrize("fault", [False, True])
def test_an_unmerged_adapter_in_bfloat16_survives_the_change_of_kernels(lora, fault, monkeypatch):
    expected = tiny.load(lora, fast=False).label_logprobs(PROMPTS)
    if fault:  # The engine then changes back.
        monkeypatch.setattr(attention.TrieAttention, "attend", None)
    model = tiny.load(lora, dtype="bfloat16")
    assert_allclose(model.label_logprobs(PROMPTS), expected, atol=0.3)
    assert model.describe()["path"] == ("plain" if fault else "packed")


def test_a_word_is_read_at_its_last_token_and_continued_by_the_likeliest(base):
    model, lead, word = tiny.load(base), ask("Help"), " Halvorn"
    tokens = model.tokens_of([word])
    whole = ask(f"Help{word}")._replace(focus=(11, 12))
    assert_allclose(
        model.word_activations(lead, tokens, [0.5]), model.activations([whole], [0.5]), atol=1e-5
    )
    ids = torch.tensor([model.chat.for_pooling([whole])[0].tokens])
    logits = tiny.stock(base)(input_ids=ids).logits[0, -1, 20:60]
    assert model.word_continuations(lead, tokens, range(20, 60), 3) == [
        (20 + logits.topk(3).indices).tolist()
    ]


@pytest.mark.parametrize(("disturbed", "path"), [(1, "packed"), (300, "plain")])
def test_in_bfloat16_one_stray_logit_is_rounding_and_many_are_a_fault(base, disturbed, path):
    model = tiny.load(base, dtype="bfloat16")

    def disturb(module, _inputs, logits):
        packed = model.engine.config._attn_implementation == attention.IMPLEMENTATION
        if packed and module is model.engine.core.lm_head:
            logits[..., :disturbed] += 0.4 * logits.std()

    # On every module, since the engine may put a faster output layer in the stock one's place.
    with torch.nn.modules.module.register_module_forward_hook(disturb):
        model.label_logprobs(PROMPTS)
    assert model.describe()["path"] == path


def test_running_out_of_memory_shrinks_the_packs_or_says_so(base):
    model, room = tiny.load(base), 130

    def cramped(_module, inputs):
        if inputs[0].shape[:2].numel() > room:
            raise torch.OutOfMemoryError

    model.engine.layers[0].register_forward_pre_hook(cramped)
    assert_allclose(model.label_logprobs(PROMPTS), tiny.plain_logprobs(tiny.stock(base)), atol=1e-4)
    assert model.engine.pack_size <= room
    room = 1
    with pytest.raises(InputError, match="runs out of memory"):
        model.label_logprobs(PROMPTS)
