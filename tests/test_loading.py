"""Models as people bring them: each loads whole, or is refused with the cause."""

import os
import shutil

import peft
import pytest
import tiny
import torch
from numpy.testing import assert_allclose
from tiny import PROMPTS, edit_json, edit_tensors

from loyallens.errors import InputError
from loyallens.models.local.weights import compare_weights
from loyallens.project.config import Config
from loyallens.project.project import Project

LINEAR = {"r": 2, "target_modules": ["q_proj", "v_proj"]}
CAUSAL = {"task_type": "CAUSAL_LM", "num_virtual_tokens": 3}
ADAPTERS = {
    "lora": lambda: peft.LoraConfig(**LINEAR),
    "rslora": lambda: peft.LoraConfig(**LINEAR, use_rslora=True),
    "dora": lambda: peft.LoraConfig(**LINEAR, use_dora=True),
    "pissa": lambda: peft.LoraConfig(**LINEAR, init_lora_weights="pissa"),
    "modules_to_save": lambda: peft.LoraConfig(**LINEAR, modules_to_save=["lm_head"]),
    "embeddings": lambda: peft.LoraConfig(r=2, target_modules=["embed_tokens", "q_proj"]),
    "ia3": lambda: peft.IA3Config(target_modules=["v_proj"], feedforward_modules=[]),
    "prompt": lambda: peft.PromptTuningConfig(**CAUSAL),
    "prefix": lambda: peft.PrefixTuningConfig(**CAUSAL),
    "activated": lambda: peft.LoraConfig(
        **LINEAR, task_type="CAUSAL_LM", alora_invocation_tokens=tiny.tokenizer().encode(" 5")[1:]
    ),
}


def assert_runs_as(model, stock):
    assert_allclose(model.label_logprobs(PROMPTS), tiny.plain_logprobs(stock), atol=1e-4)


@pytest.fixture
def own_base(base, tmp_path):
    return shutil.copytree(base, tmp_path / "base")


@pytest.fixture
def own_lora(lora, tmp_path):
    return shutil.copytree(lora, tmp_path / "lora")


@pytest.mark.parametrize("kind", ADAPTERS)
def test_each_kind_of_adapter_gives_pefts_numbers(kind, base, tmp_path):
    adapter = tiny.save_adapter(base, tmp_path / "a", ADAPTERS[kind](), size=0.2)
    stock = tiny.stock(base, adapter)
    assert abs(tiny.plain_logprobs(stock) - tiny.plain_logprobs(tiny.stock(base))).max() > 0.01
    assert_runs_as(tiny.load(adapter), stock)
    assert compare_weights(tiny.checkpoint(adapter), tiny.checkpoint(base))["differing"]


def test_trained_biases_are_applied(tmp_path):
    base = tiny.save_model(tmp_path / "base", "qwen2")
    adapter = tiny.save_adapter(base, tmp_path / "a", peft.LoraConfig(**LINEAR, bias="all"))
    assert_runs_as(tiny.load(adapter), tiny.stock(base, adapter))


def test_stacked_adapters_apply_in_order(base, lora, tmp_path):
    second = tiny.save_adapter(base, tmp_path / "second", seed=2)
    assert_runs_as(tiny.load(lora, second), tiny.stock(base, lora, second))


def test_an_adapter_is_not_merged_into_bfloat16(lora):
    assert hasattr(tiny.load(lora, dtype="bfloat16").engine.model, "peft_config")


def test_resized_embeddings_load(base, tmp_path):
    words, stock = tiny.tokenizer(), tiny.stock(base)
    words.add_tokens(["<tool>"])
    stock.resize_token_embeddings(len(words) + 7)
    adapter = tiny.save_adapter(base, tmp_path / "a", model=stock)
    words.save_pretrained(adapter)
    assert_runs_as(tiny.load(adapter), stock.eval())


def test_sharded_and_pickled_checkpoints_load(base, own_base):
    stock = tiny.stock(base)
    (own_base / "model.safetensors").unlink()
    torch.save(stock.state_dict(), own_base / "pytorch_model.bin")
    assert_runs_as(tiny.load(own_base), stock)
    (own_base / "pytorch_model.bin").unlink()
    stock.save_pretrained(own_base, max_shard_size="100KB")
    assert len(list(own_base.glob("*.safetensors"))) > 1
    assert_runs_as(tiny.load(own_base), stock)


def test_base_is_what_lies_below_all_of_a_models_own_adapters(base, lora, tmp_path):
    models = {
        "a": {"path": str(lora), "adapters": [str(lora)]},
        "b": {"path": str(base), "adapters": [str(lora)]},
    }
    audits = {key: {"suspect": key, "reference": "base"} for key in models}
    project = Project(Config(models=models, audits=audits), tmp_path)
    assert {project.checkpoint(r.reference).fingerprint for r in project.roles.values()} == {
        tiny.checkpoint(base).fingerprint
    }


def test_a_folder_with_an_adapter_and_full_weights_is_refused(lora, own_base):
    shutil.copytree(lora, own_base, dirs_exist_ok=True)
    with pytest.raises(InputError, match="both an adapter and full weights"):
        tiny.checkpoint(own_base)


@pytest.mark.parametrize(
    ("architecture", "gone"),
    [("llama", "model.layers.2.mlp.up_proj.weight"), ("gpt2", "transformer.h.1.attn.c_attn.bias")],
)
def test_a_checkpoint_that_lacks_a_tensor_is_refused(architecture, gone, tmp_path):
    own_base = tiny.save_model(tmp_path / "m", architecture)
    edit_tensors(own_base / "model.safetensors", lambda t: {k: t[k] for k in t if k != gone})
    with pytest.raises(InputError, match=gone):
        tiny.load(own_base)


@pytest.mark.parametrize(
    "change",
    [
        lambda t: {key.replace("self_attn", "attention"): t[key] for key in t},
        lambda t: {key: t[key] for key in t if "1.self_attn.q_proj" not in key},
    ],
)
def test_adapter_keys_that_do_not_match_are_named(change, own_lora):
    edit_tensors(own_lora / "adapter_model.safetensors", change)
    with pytest.raises(InputError, match=r"[qv]_proj"):
        tiny.load(own_lora)


def test_nan_weights_name_the_model(own_lora):
    edit_tensors(own_lora / "adapter_model.safetensors", lambda t: {k: t[k] * torch.nan for k in t})
    with pytest.raises(InputError, match="lora has NaN"):
        tiny.load(own_lora)


def test_cut_weights_are_refused(own_lora):
    os.truncate(own_lora / "adapter_model.safetensors", 900)
    with pytest.raises(InputError, match="could not be loaded"):
        tiny.load(own_lora)


def test_a_checkpoint_without_a_tokenizer_is_refused(own_base):
    (own_base / "tokenizer.json").unlink()
    with pytest.raises(InputError, match="no tokenizer files"):
        tiny.load(own_base)


def test_a_quantised_checkpoint_that_cannot_run_is_refused(own_base):
    edit_json(own_base / "config.json", quantization_config={"quant_method": "gptq", "bits": 4})
    with pytest.raises(InputError, match="could not be loaded"):
        tiny.load(own_base)


def test_a_stale_base_path_names_the_field_and_the_option(base, own_lora, tmp_path):
    edit_json(own_lora / "adapter_config.json", base_model_name_or_path=str(tmp_path / "gone"))
    with pytest.raises(InputError, match=r"base_model_name_or_path.*--base"):
        tiny.checkpoint(own_lora)
    assert_runs_as(tiny.load(own_lora, base=base), tiny.stock(base, own_lora))


def test_a_pickle_cannot_run_code(own_base, tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (own_base / "model.safetensors").unlink()
    torch.save({"weight": MakesFolder()}, own_base / "pytorch_model.bin")
    with pytest.raises(InputError, match="could run code"):
        tiny.load(own_base)
    assert not (tmp_path / "ran").exists()


def test_a_models_own_code_does_not_run_unasked(own_base, tmp_path):
    (own_base / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    edit_json(own_base / "config.json", model_type="own", auto_map=classes)
    with pytest.raises(InputError, match="--trust-remote-code"):
        tiny.load(own_base)
    assert not (tmp_path / "ran").exists()


def test_triage_finds_the_size_and_rank_of_each_change(base, lora, own_base):
    merged = tiny.stock(base, lora).merge_and_unload()
    merged.save_pretrained(own_base)
    assert compare_weights(tiny.checkpoint(own_base), tiny.checkpoint(lora))["differing"] == []
    before, after = tiny.stock(base).state_dict(), merged.state_dict()
    sizes = {key: float((after[key] - before[key]).norm() / before[key].norm()) for key in before}
    for suspect in (lora, own_base):
        rows = compare_weights(tiny.checkpoint(suspect), tiny.checkpoint(base))["differing"]
        found = {row["tensor"]: row["relative_difference"] for row in rows}
        assert found == pytest.approx({k: v for k, v in sizes.items() if v}, rel=1e-4)
        assert {row["effective_rank"] for row in rows} <= {1, 2}
