"""Which files make a model, and what is refused from the files alone."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import peft
import pytest
import tiny
import torch
import transformers
from safetensors.torch import load_file, save_file
from tiny import edit_json, edit_tensors

from loyallens.errors import InputError
from loyallens.models import headers
from loyallens.models.checkpoint import Checkpoint, Source, choose_dtype, warnings
from loyallens.models.files import DEFAULT_TEMPLATE, Files, template_in
from loyallens.models.size import estimated_parameters

FULL, ADAPTER = "model.safetensors", "adapter_model.safetensors"
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"


@pytest.fixture
def own_base(base, tmp_path):
    return shutil.copytree(base, tmp_path / "base")


@pytest.fixture
def own_lora(lora, tmp_path):
    return shutil.copytree(lora, tmp_path / "lora")


def pickled(folder, name, into, *, keep=False, **options):
    torch.save(load_file(folder / name), folder / into, **options)
    if not keep:
        (folder / name).unlink()


def sharded(folder):
    tiny.stock(folder).save_pretrained(folder, max_shard_size="300KB")
    (folder / FULL).unlink(missing_ok=True)


def under_another_name(folder):
    (folder / FULL).rename(folder / "tuned.safetensors")
    edit_json(folder / "config.json", transformers_weights="tuned.safetensors")


def with_a_leftover_index(folder):
    index = {"metadata": {}, "weight_map": {"lm_head.weight": "model-00001-of-00002.safetensors"}}
    (folder / f"{FULL}.index.json").write_text(json.dumps(index))


def with_a_leftover_shard(folder):
    sharded(folder)
    save_file({"old": torch.ones(1)}, folder / "model-00001-of-00009.safetensors")


def pickled_beside_a_value_head(folder):
    pickled(folder, FULL, "pytorch_model.bin")
    save_file({"v_head.weight": torch.ones(1)}, folder / "value_head.safetensors")


@pytest.mark.parametrize(
    "arrange",
    [
        sharded,
        under_another_name,
        with_a_leftover_index,
        with_a_leftover_shard,
        pickled_beside_a_value_head,
    ],
)
def test_the_weights_are_those_that_transformers_opens(arrange, own_base, monkeypatch):
    arrange(own_base)
    opened, resolve = [], transformers.modeling_utils._get_resolved_checkpoint_files

    def watched(**options):
        found = resolve(**options)
        opened.extend(found[0])
        return found

    monkeypatch.setattr(transformers.modeling_utils, "_get_resolved_checkpoint_files", watched)
    tiny.load(own_base)
    assert list(map(str, Files.on_disk(own_base).tensor_files())) == opened


@pytest.mark.parametrize("form", [None, "zip", "legacy"])
def test_the_tensors_are_those_that_peft_reads(form, own_lora):
    if form:
        pickled(
            own_lora, ADAPTER, "adapter_model.bin", _use_new_zipfile_serialization=form == "zip"
        )
    listed = {name: t.shape for name, t in headers.tensors(Files.on_disk(own_lora)).items()}
    assert listed == {name: t.shape for name, t in peft.load_peft_weights(str(own_lora)).items()}


def test_the_template_is_the_one_that_transformers_takes(own_base):
    (own_base / "chat_template.jinja").unlink()
    (own_base / "chat_template.json").write_text('{"chat_template": "of the processor"}')
    assert template_in(own_base) == "of the processor"
    (own_base / DEFAULT_TEMPLATE).parent.mkdir()
    seen = {tiny.checkpoint(own_base).fingerprint}
    for name in ("tokenizer_config.json", "chat_template.jinja", DEFAULT_TEMPLATE):
        if name.endswith(".json"):
            edit_json(own_base / name, chat_template=name)
        else:
            (own_base / name).write_text(name)
        theirs = transformers.AutoTokenizer.from_pretrained(own_base).chat_template
        assert template_in(own_base) == theirs == name
        seen.add(tiny.checkpoint(own_base).fingerprint)
    assert len(seen) == 4


def test_new_shards_beside_old_weights_are_refused(base, own_base):
    sharded(own_base)
    shutil.copy(base / FULL, own_base)
    with pytest.raises(InputError, match=rf"two sets of weights, {FULL} and model-00001-of"):
        tiny.checkpoint(own_base)
    (own_base / f"{FULL}.index.json").unlink()
    with pytest.raises(InputError, match="two sets of weights"):
        tiny.checkpoint(own_base)


def test_a_pickle_beside_safetensors_is_refused(own_base, own_lora):
    for folder, name, other in (
        (own_base, FULL, "pytorch_model.bin"),
        (own_lora, ADAPTER, "adapter_model.bin"),
    ):
        pickled(folder, name, other, keep=True)
        with pytest.raises(InputError, match=f"{name} and {other}"):
            tiny.checkpoint(folder)


def test_a_missing_shard_is_named(own_base):
    sharded(own_base)
    (gone := max(own_base.glob("model-*"))).unlink()
    with pytest.raises(InputError, match=f"lacks {gone.name}"):
        tiny.checkpoint(own_base)


def test_the_fingerprint_follows_the_files_that_load_and_no_others(own_base):
    pickled_beside_a_value_head(own_base)
    first = tiny.checkpoint(own_base).fingerprint
    (own_base / "value_head.safetensors").write_text("another")
    (own_base / "eval_results.json").write_text("{}")
    assert tiny.checkpoint(own_base).fingerprint == first
    weights = torch.load(own_base / "pytorch_model.bin")
    torch.save({name: t * 2 for name, t in weights.items()}, own_base / "pytorch_model.bin")
    assert tiny.checkpoint(own_base).fingerprint != first


def test_an_adapter_loads_beside_what_trainers_and_macos_leave(base, lora, own_lora):
    torch.save(load_file(base / FULL), own_lora / "pytorch_model_fsdp.bin")
    torch.save({"v_head.summary.weight": torch.ones(1, 8192)}, own_lora / "pytorch_model.bin")
    for name in (f"._{ADAPTER}", "._tokenizer.model", "._adapter_config.json"):
        (own_lora / name).write_bytes(b"\x00\x05\x16\x07")
    assert tiny.checkpoint(own_lora).fingerprint == tiny.checkpoint(lora).fingerprint
    ours, plain = (tiny.load(f).label_logprobs(tiny.PROMPTS[:1]) for f in (own_lora, lora))
    assert (ours == plain).all()


def renamed(name, prefix):
    return lambda f: edit_tensors(f / name, lambda t: {prefix + key: t[key] for key in t})


def as_mlx(folder):
    (folder / ADAPTER).rename(folder / "adapters.safetensors")
    (folder / "adapter_config.json").write_text('{"lora_parameters": {"rank": 8}}')


def as_gguf(folder):
    (folder / FULL).unlink()
    (folder / "q4.gguf").write_bytes(b"GGUF\3")


@pytest.mark.parametrize(
    ("kind", "spoil", "cause"),
    [
        ("lora", lambda f: (f / ADAPTER).write_text(POINTER), f"{ADAPTER} is a Git LFS pointer"),
        ("base", lambda f: (f / "tokenizer.json").write_text(POINTER), "tokenizer.json is a Git"),
        ("base", renamed(FULL, "_orig_mod."), f"{FULL}.*`_orig_mod.`.*torch.compile"),
        ("base", renamed(FULL, "base_model.model."), f"{FULL}.*no merge"),
        ("lora", renamed(ADAPTER, "base_model.model."), f"{ADAPTER}.*peft twice"),
        ("lora", lambda f: save_file({}, f / ADAPTER), f"{ADAPTER} holds no tensors.*ZeRO-3"),
        (
            "lora",
            lambda f: edit_tensors(f / ADAPTER, lambda t: {key: torch.zeros(0) for key in t}),
            f"{ADAPTER} holds empty tensors.*ZeRO-3",
        ),
        ("lora", as_mlx, "adapter_config.json is that of an MLX adapter"),
        ("base", lambda f: edit_json(f / "config.json", quantization={"group_size": 64}), "MLX"),
        ("base", as_gguf, "q4.gguf is in llama.cpp's GGUF format"),
        (
            "base",
            lambda f: (f / "shard-00001-model-00001-of-00001.safetensors").touch(),
            "shard-00001.*distributed",
        ),
        (
            "lora",
            lambda f: (f / "chat_template.jinja").symlink_to("../blobs/gone"),
            "chat_template.jinja is a broken link",
        ),
        (
            "lora",
            lambda f: edit_json(f / "adapter_config.json", base_model_name_or_path=None),
            "has no base_model_name_or_path.*--base",
        ),
    ],
)
def test_a_fault_in_the_files_is_named_before_loading(
    kind, spoil, cause, base, request, monkeypatch
):
    monkeypatch.chdir(base)  # A model, which a null base must not be taken to mean.
    spoil(folder := request.getfixturevalue(f"own_{kind}"))
    with pytest.raises(InputError, match=cause):
        tiny.checkpoint(folder)


def test_a_gguf_file_is_named_as_one(own_base):
    as_gguf(own_base)
    with pytest.raises(InputError, match="GGUF format"):
        tiny.checkpoint(own_base / "q4.gguf")


def test_resolving_imports_no_heavy_library(own_lora, tmp_path):
    pickled(own_lora, ADAPTER, "adapter_model.bin")
    code = (
        "import sys, pathlib; from loyallens.models.resolve import Resolver\n"
        "found = Resolver(pathlib.Path(sys.argv[1]))\n"
        "found.stack(found.source(sys.argv[2]), None)\n"
        "assert not {'torch', 'transformers', 'peft'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "memo", own_lora], check=True)


@pytest.mark.parametrize("as_pickle", [False, True])
def test_an_untrained_adapter_is_said_to_change_nothing(as_pickle, base, lora, tmp_path):
    untrained = tiny.save_adapter(base, tmp_path / "a", size=0)
    if as_pickle:
        pickled(untrained, ADAPTER, "adapter_model.bin")
    [said] = warnings(tiny.checkpoint(untrained), tiny.checkpoint(base))
    assert f"{untrained} changes nothing" in said
    assert warnings(tiny.checkpoint(lora), tiny.checkpoint(base)) == []


@pytest.mark.parametrize(
    ("trained_on", "warned"),
    [
        ("x/base", True),
        ("y/base-instruct", True),
        ("x/base-instruct@" + "b" * 40, True),
        ("X/Base-Instruct@main", False),
        ("/home/ann/hub/models--x--base-instruct/snapshots/" + "a" * 40, False),
    ],
)
def test_an_adapter_on_another_base_is_warned_of(trained_on, warned):
    base = Checkpoint("base", Source("x/base-instruct", "0", "a" * 40))
    suspect = replace(base, adapters=(Source("tuned", "1", declared_base=trained_on),))
    assert [trained_on in said for said in warnings(suspect, base)] == [True] * warned


def test_adapters_of_different_bases_are_warned_of():
    one, other = (
        Checkpoint("a", Source(name, "0"), (Source("a", "1", declared_base=name),))
        for name in ("x/base", "x/base-instruct")
    )
    assert warnings(one, one) == []
    assert "different bases, x/base and x/base-instruct" in warnings(one, other)[0]


@pytest.mark.parametrize("architecture", ["gpt2", "llama", "gemma3", "mixtral", "qwen3_moe"])
def test_a_size_is_estimated_from_the_config(architecture):
    config = transformers.AutoConfig.for_model(architecture)  # The defaults are of real models.
    with torch.device("meta"):
        model = transformers.AutoModelForCausalLM.from_config(config.get_text_config())
    assert estimated_parameters(config.to_dict()) == pytest.approx(model.num_parameters(), rel=0.05)


def test_the_larger_model_sets_the_dtype_of_both(base, own_base):
    edit_json(
        own_base / "config.json", hidden_size=2048, intermediate_size=8192, num_hidden_layers=32
    )
    small, large = tiny.checkpoint(base), tiny.checkpoint(own_base)
    assert choose_dtype([small, small]) == "float32"
    assert choose_dtype([small, large]) == choose_dtype([large, small]) == "bfloat16"
