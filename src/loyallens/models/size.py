"""How large a model is, from its config.json alone."""

from typing import Any

_NAMES = {
    "width": ("hidden_size", "n_embd", "n_embed", "d_model"),
    "layers": ("num_hidden_layers", "n_layer", "n_layers", "num_layers"),
    "inner": ("intermediate_size", "n_inner", "ffn_dim", "ffn_hidden_size"),
    "heads": ("num_attention_heads", "n_head", "n_heads"),
    "experts": ("num_local_experts", "num_experts", "n_routed_experts"),
}


def estimated_parameters(config: dict[str, Any]) -> int:
    """Of the text model, to within a third or so: enough to choose a dtype before any download."""
    if isinstance(config.get("text_config"), dict):
        config = config["text_config"]

    def number(name: str, default: int = 0) -> int:
        for key in _NAMES.get(name, (name,)):
            value = config.get(key)
            value = value[0] if isinstance(value, list) and value else value  # One for each layer.
            if isinstance(value, int) and value > 0:
                return value
        return default

    width, heads = number("width"), number("heads", 1)
    attention = (
        2 * number("head_dim", width // heads) * (heads + number("num_key_value_heads", heads))
    )
    # A gated MLP has three matrices. A config with no inner size has two, four times as wide.
    mlp = 3 * number("moe_intermediate_size", number("inner")) * number("experts", 1) or 8 * width
    tables = 2 if config.get("tie_word_embeddings") is False else 1
    return width * (number("layers") * (attention + mlp) + tables * number("vocab_size"))
