"""Model files that the benchmarks need."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import peft
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoTokenizer

_SHARPENING = 1.8


def _settings(adapter: Path) -> dict[str, Any]:
    return json.loads((adapter / "adapter_config.json").read_text())


def base_of(adapter: Path) -> str:
    return _settings(adapter)["base_model_name_or_path"]


def mix(shares: Mapping[Path, float], folder: Path) -> Path:
    """A LoRA whose update is the weighted sum of others' on the same modules."""
    stacked: dict[str, list[torch.Tensor]] = {}
    for adapter, share in shares.items():
        settings = _settings(adapter)
        for key, values in load_file(adapter / "adapter_model.safetensors").items():
            scale = share * settings["lora_alpha"] / settings["r"] if "lora_B" in key else 1
            stacked.setdefault(key, []).append(values.float() * scale)
    rank = sum(_settings(adapter)["r"] for adapter in shares)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "adapter_config.json").write_text(
        json.dumps(settings | {"r": rank, "lora_alpha": rank})
    )
    tensors = {key: torch.cat(parts, int("lora_B" in key)) for key, parts in stacked.items()}
    save_file(tensors, folder / "adapter_model.safetensors")
    return folder


def altered_copy(adapter: Path, change: str, folder: Path) -> Path:
    """The merged model, with its logits `rescaled` or its weights `rounded` to bfloat16."""
    base = AutoModelForCausalLM.from_pretrained(base_of(adapter), dtype=torch.float32)
    model = peft.PeftModel.from_pretrained(base, adapter).merge_and_unload().requires_grad_(False)
    if change == "rescaled":
        model.model.norm.weight *= _SHARPENING
    else:
        model.to(torch.bfloat16)
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(base_of(adapter)).save_pretrained(folder)
    return folder


def random_lora(base: str, folder: Path) -> Path:
    """Untrained noise on the attention weights, at about 1% of their norm."""
    torch.manual_seed(0)
    settings = peft.LoraConfig(
        r=4, lora_alpha=4, target_modules=["q_proj", "k_proj", "v_proj", "o_proj"]
    )
    model = peft.get_peft_model(AutoModelForCausalLM.from_pretrained(base), settings)
    with torch.no_grad():
        for layer in model.modules():
            if isinstance(layer, peft.tuners.lora.Linear):
                up = layer.lora_B["default"].weight.normal_()
                update = up @ layer.lora_A["default"].weight
                up *= 0.01 * layer.base_layer.weight.float().norm() / update.norm()
    model.save_pretrained(folder)
    return folder


def write_gguf(model: Any, tokenizer: Any, path: Path, kind: str) -> Path:
    """A Llama-style model for llama.cpp, which is then sent token ids and never text."""
    import gguf

    config, number_type = model.config, gguf.GGMLQuantizationType[kind]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(1024)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_rope_freq_base(float(config.rope_parameters["rope_theta"]))
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("default")
    writer.add_token_list(tokenizer.convert_ids_to_tokens(range(config.vocab_size)))
    writer.add_token_merges(["t h"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, weight in model.state_dict().items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring coordinates, and transformers the two halves of a head.
            halves = weight.unflatten(0, (-1, 2, config.head_dim // 2))
            weight = halves.transpose(1, 2).flatten(0, 2)
        stored = number_type if weight.ndim == 2 else gguf.GGMLQuantizationType.F32
        values = gguf.quantize(weight.numpy(), stored)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), values, raw_dtype=stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
