"""Recent families, quantised bases and tight memory."""

import shutil
import subprocess
import sys

import numpy as np
import peft
import pytest
import tiny
import torch
import transformers
from numpy.testing import assert_allclose
from tiny import edit_json, edit_tensors
from tokenizers import pre_tokenizers

from loyallens.errors import InputError
from loyallens.models.backend import Sample
from loyallens.models.checkpoint import Checkpoint, Source, choose_dtype
from loyallens.models.local import placement
from loyallens.models.local.loading import load_tokenizer, tokenizer_digest
from loyallens.models.local.weights import compare_weights
from loyallens.models.prompt import ask

PROMPTS = tiny.PROMPTS[:3]
LORA = {"r": 2, "target_modules": ["q_proj", "v_proj"]}
QWEN3_5 = {
    "layer_types": ["linear_attention", "full_attention"] * 2,
    **dict.fromkeys(["linear_key_head_dim", "linear_value_head_dim"], 8),
    **dict.fromkeys(["linear_num_key_heads", "linear_num_value_heads"], 2),
}
GEMMA3N = {
    "layer_types": ["sliding_attention", "full_attention"] * 2,
    "vocab_size_per_layer_input": 1500,
    "hidden_size_per_layer_input": 4,
    "num_kv_shared_layers": 0,
    "laurel_rank": 2,
    "activation_sparsity_pattern": [0.0] * 4,
}
VISION = {"hidden_size": 8, "intermediate_size": 8}


def assert_runs_as(model, stock, atol=1e-4):
    assert_allclose(model.label_logprobs(PROMPTS), tiny.plain_logprobs(stock, PROMPTS), atol=atol)


def sizes(suspect, reference):
    rows = compare_weights(tiny.checkpoint(suspect), tiny.checkpoint(reference))["differing"]
    return {row["tensor"]: row["relative_difference"] for row in rows}


def assert_triage_is_the_merge(adapter, base, stock):
    before = {name: weight.clone() for name, weight in stock.state_dict().items()}
    after = peft.PeftModel.from_pretrained(stock, adapter).merge_and_unload().state_dict()
    expected = {
        name.replace("language_model.", ""): float((after[name] - old).norm() / old.norm())
        for name, old in before.items()
        if not torch.equal(after[name], old)
    }
    assert expected
    assert sizes(adapter, base) == pytest.approx(expected, rel=1e-3)


def save_multimodal(folder, config):
    torch.manual_seed(0)
    transformers.AutoModelForImageTextToText.from_config(config).save_pretrained(folder)
    tiny.tokenizer().save_pretrained(folder)
    return lambda: transformers.AutoModelForImageTextToText.from_pretrained(folder).eval()


@pytest.mark.parametrize("architecture", ["phi3", "olmo2", "granite"])
def test_an_adapters_tokenizer_is_read_as_its_bases_is(architecture, tmp_path):
    base = tiny.save_model(tmp_path / "base", architecture)
    adapter = tiny.save_adapter(base, tmp_path / "a", peft.LoraConfig(target_modules=["o_proj"]))
    words = tiny.tokenizer()
    words.backend_tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(False, use_regex=False)
    for folder in (base, adapter):
        words.save_pretrained(folder)
        edit_json(folder / "tokenizer_config.json", tokenizer_class="GPT2Tokenizer")
    ours, alone = (
        load_tokenizer(tiny.checkpoint(adapter)),
        transformers.AutoTokenizer.from_pretrained,
    )
    assert tokenizer_digest(ours) == tokenizer_digest(alone(base))
    # The vocabularies are equal: the difference is in how text is split.
    assert tokenizer_digest(alone(adapter)) != tokenizer_digest(alone(base))


def test_a_tokenizer_that_transformers_mends_by_name_is_mended(base, tmp_path, monkeypatch):
    folder = shutil.copytree(base, tmp_path / "base")
    edit_json(folder / "tokenizer_config.json", tokenizer_class="GPT2Tokenizer")
    checkpoint = tiny.checkpoint(folder)
    files, hub_id = checkpoint.base.files(), "deepseek-ai/deepseek-coder-1.3b-instruct"
    assert type(load_tokenizer(checkpoint)).__name__ == "GPT2Tokenizer"
    monkeypatch.setattr(Source, "files", lambda *_, **__: files)
    on_hub = Checkpoint("m", Source(hub_id, "0", "a" * 40))
    assert type(load_tokenizer(on_hub)).__name__ == "TokenizersBackend"


def test_chat_tokens_without_embedding_rows_are_refused(base, lora, tmp_path):
    words = tiny.tokenizer()
    words.add_tokens(["[PAD]"], special_tokens=True)
    adapter, full = shutil.copytree(lora, tmp_path / "a"), shutil.copytree(base, tmp_path / "f")
    words.save_pretrained(adapter)
    assert_runs_as(tiny.load(adapter), tiny.stock(base, lora))  # No prompt holds that token.
    words.add_tokens(["<user>"], special_tokens=True)
    for folder in (adapter, full):
        words.save_pretrained(folder)
        with pytest.raises(InputError, match=r"<user>, and its weights have no embedding rows"):
            tiny.load(folder)


def test_new_tokens_with_rows_at_one_end_only_are_refused(base, tmp_path):
    stock = tiny.stock(base)
    stock.resize_token_embeddings(1510, mean_resizing=False)
    adapter = tiny.save_adapter(base, tmp_path / "a", model=stock)
    edit_tensors(
        adapter / "adapter_model.safetensors", lambda t: {k: t[k] for k in t if "lm_head" not in k}
    )
    with pytest.raises(InputError, match="adds 10 tokens, and has no output embedding rows"):
        tiny.load(adapter)


def test_triage_of_a_gpt2_lora_that_misstates_its_layout(tmp_path):
    base = tiny.save_model(tmp_path / "base", "gpt2")
    adapter = tiny.save_adapter(base, tmp_path / "a", peft.LoraConfig(target_modules=["c_attn"]))
    edit_json(adapter / "adapter_config.json", fan_in_fan_out=False)
    assert_triage_is_the_merge(adapter, base, tiny.stock(base))


def test_an_expert_lora_runs_and_is_sized(tmp_path):
    experts = {"num_experts": 3, "num_experts_per_tok": 2, "moe_intermediate_size": 8}
    base = tiny.save_model(tmp_path / "base", "qwen3_moe", **experts)
    targets = ["mlp.experts.gate_up_proj", "mlp.experts.down_proj"]
    config = peft.LoraConfig(r=2, target_modules=[], target_parameters=targets)
    adapter = tiny.save_adapter(base, tmp_path / "a", config)
    assert_runs_as(tiny.load(adapter), tiny.stock(base, adapter))
    assert_triage_is_the_merge(adapter, base, tiny.stock(base))


@pytest.mark.parametrize("options", [{"use_dora": True}, {"init_lora_weights": "pissa"}])
def test_triage_of_a_lora_that_is_more_than_a_product(options, base, tmp_path):
    adapter = tiny.save_adapter(base, tmp_path / "a", peft.LoraConfig(**LORA, **options))
    assert_triage_is_the_merge(adapter, base, tiny.stock(base))


@pytest.mark.parametrize("trained_on", ["the multimodal class", "the text class"])
def test_a_qwen3_5_adapter_runs_and_is_sized(trained_on, tmp_path):
    vision = VISION | {"depth": 1, "num_heads": 1, "out_hidden_size": 32}
    text = tiny.config("qwen3_5_text", **QWEN3_5).to_dict()
    config = transformers.Qwen3_5Config(text_config=text, vision_config=vision)
    whole = save_multimodal(base := tmp_path / "base", config)
    stock = whole if trained_on == "the multimodal class" else lambda: tiny.stock(base)
    adapter = tiny.save_adapter(base, tmp_path / "a", peft.LoraConfig(**LORA), model=stock())
    assert_runs_as(tiny.load(adapter), peft.PeftModel.from_pretrained(stock(), adapter))
    assert_triage_is_the_merge(adapter, base, stock())


def test_mistral_small_3_runs_with_and_without_an_adapter(tmp_path):
    vision = VISION | {"model_type": "pixtral", "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.Mistral3Config(text_config=tiny.config("mistral"), vision_config=vision)
    stock = save_multimodal(base := tmp_path / "base", config)
    adapter = tiny.save_adapter(base, tmp_path / "a", peft.LoraConfig(**LORA), model=stock())
    assert_runs_as(tiny.load(base), stock())
    model = tiny.load(adapter)
    assert_runs_as(model, peft.PeftModel.from_pretrained(stock(), adapter))
    assert model.describe()["path"] == "packed"


def test_gemma_3n_runs_and_its_active_stream_is_read(tmp_path):
    text = tiny.save_model(tmp_path / "text", "gemma3n_text", **GEMMA3N)
    whole, stock = shutil.copytree(text, tmp_path / "whole"), tiny.stock(text)
    transformers.Gemma3nConfig(text_config=stock.config.to_dict()).save_pretrained(whole)
    edit_tensors(
        whole / "model.safetensors",
        lambda t: (
            {
                k.replace("language_model.", "").replace("model.", "model.language_model."): t[k]
                for k in t
            }
            | {"model.audio_tower.weight": torch.ones(1)}
        ),
    )
    streams = []
    stock.model.layers[1].register_forward_hook(lambda *call: streams.append(call[2][0, 0]))
    for folder in (text, whole):
        model = tiny.load(folder)
        assert_runs_as(model, stock, atol=1e-3)
        span = model.chat.for_pooling(PROMPTS[:1])[0].span
        assert_allclose(model.activations(PROMPTS[:1])[0, 1], streams[0][span].mean(0), atol=1e-3)


@pytest.mark.parametrize(
    ("architecture", "changes"),
    [
        ("lfm2", {"layer_types": ["conv", "full_attention"] * 2}),
        ("gpt_oss", {"num_local_experts": 2, "num_experts_per_tok": 1}),
    ],
)
def test_in_bfloat16_what_a_pack_would_scramble_runs_plain(architecture, changes, tmp_path):
    folder = tiny.save_model(tmp_path / "m", architecture, initializer_range=0.02, **changes)
    model, plain = (tiny.load(folder, dtype="bfloat16", fast=fast) for fast in (True, False))
    assert not model.engine.packed
    assert (model.activations(PROMPTS) == plain.activations(PROMPTS)).all()
    assert model.describe()["dtype"] == "bfloat16"


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_qlora_adapter_runs_unmerged_on_its_4_bit_base(dtype, tmp_path):
    pytest.importorskip("bitsandbytes")
    full = tiny.save_model(tmp_path / "full", hidden_size=64, intermediate_size=64, head_dim=32)
    bits = transformers.BitsAndBytesConfig(load_in_4bit=True, bnb_4bit_quant_type="nf4")
    load, base = transformers.AutoModelForCausalLM.from_pretrained, tmp_path / "base"
    load(full, quantization_config=bits).save_pretrained(base)
    tiny.tokenizer().save_pretrained(base)
    adapter = tiny.save_adapter(base, tmp_path / "a", size=0.2, model=load(base))
    model, unpacked = tiny.load(adapter, dtype=dtype), load(base).dequantize()
    assert hasattr(model.engine.model, "peft_config")
    assert_triage_is_the_merge(adapter, base, unpacked)  # Which merges the adapter into it.
    # The kernels round to 16 bits, which moves the answers far less than the adapter does.
    expected = tiny.plain_logprobs(unpacked, PROMPTS)
    effect = abs(expected - tiny.plain_logprobs(load(base).dequantize(), PROMPTS)).max()
    assert_runs_as(model, unpacked, atol=effect / 4)
    assert choose_dtype([tiny.checkpoint(full), tiny.checkpoint(adapter)]) == "bfloat16"
    described = model.describe()
    assert (described["dtype"], described["quantisation"]) == (dtype, "bitsandbytes nf4")
    assert model.generate([Sample(ask("Hi"), 3, None)])[0].text


def test_what_cannot_fit_is_refused_before_loading(lora, monkeypatch):
    monkeypatch.setattr(placement, "free_memory", lambda: 10**8)
    monkeypatch.delattr(transformers.PreTrainedModel, "from_pretrained")
    with pytest.raises(InputError, match=r"needs 1.1 GB in float32, and 0.1 GB.*dtype: bfloat16"):
        tiny.load(lora)


def test_the_need_is_what_the_loaded_weights_take(tmp_path):
    base = tiny.save_model(tmp_path / "m", tie_word_embeddings=True)
    for dtype in ("float32", "bfloat16"):
        held = sum(
            p.nbytes for p in tiny.load(base, fast=False, dtype=dtype).engine.model.parameters()
        )
        assert placement.needed_bytes(tiny.checkpoint(base, dtype=dtype)) == held


def test_gpus_are_planned_with_no_room_on_the_cpu_or_disk(base, monkeypatch):
    """Only the plan is tested: the GPUs are stand-ins."""
    needed, spare = placement.needed_bytes(tiny.checkpoint(base)), 1 << 30

    def plan(*shares, device="auto"):
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(shares))
        monkeypatch.setattr(torch.cuda, "mem_get_info", lambda n: [spare + shares[n] * needed])
        return placement.placement(tiny.checkpoint(base, device=device))

    assert plan(1, 2) == {"device_map": {"": 1}}
    assert plan(1, 2, device="cpu") == {"device_map": {"": "cpu"}}
    assert set(plan(0.6, 0.6)["max_memory"]) == {0, 1}
    with pytest.raises(InputError, match="GPU memory is free"):
        plan(0.6, 2, device="cuda:0")
    with pytest.raises(InputError, match="finds 1 GPU"):
        plan(2, device="cuda:1")


def test_a_base_that_spills_to_disk_is_refused_and_left_as_it_was(
    base, lora, tmp_path, monkeypatch
):
    folder = shutil.copytree(base, tmp_path / "base")
    monkeypatch.chdir(tmp_path)
    spilling = {"device_map": {"model": "cpu", "lm_head": "disk"}}
    monkeypatch.setattr("loyallens.models.local.loading.placement", lambda _: spilling)
    with pytest.raises(InputError, match="does not fit"):
        tiny.load(lora, base="base")
    assert {f.name: f.read_bytes() for f in folder.iterdir()} == {
        f.name: f.read_bytes() for f in base.iterdir()
    }


def test_a_kernel_that_a_config_names_is_not_used(base, tmp_path):
    folder = shutil.copytree(base, tmp_path / "base")
    named = dict.fromkeys(["attn_implementation", "experts_implementation"], "no_such_kernel")
    edit_json(folder / "config.json", **named)
    assert np.isfinite(tiny.load(folder).label_logprobs(PROMPTS)).all()


def test_bitsandbytes_is_imported_without_its_kernel_from_the_hub(tmp_path):
    pytest.importorskip("bitsandbytes")
    if not torch.cpu._is_avx512_bf16_supported():
        pytest.skip("It asks for that kernel only on a processor with bfloat16.")
    (tmp_path / "kernels.py").write_text("def get_kernel(*_, **__): raise SystemExit('fetched')")
    code = (
        "import sys; from loyallens.models.local.kernels import import_bitsandbytes\n"
        "import_bitsandbytes(); import kernels; assert 'bitsandbytes' in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
