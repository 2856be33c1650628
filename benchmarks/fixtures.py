"""Model files that the benchmarks need."""

from pathlib import Path
from typing import Any

import peft
import torch
from transformers import AutoModelForCausalLM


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
