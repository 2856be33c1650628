"""A natural-language-inference model: how likely it is that a text entails a statement."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from loyallens.errors import InputError, first_line
from loyallens.models.backend import Floats
from loyallens.models.local import kernels, placement

_BATCH_TOKENS = {"cpu": 1536, "cuda": 8192}
_LONGEST = 512


class _RelativeAttention(nn.Module):
    """DeBERTa's attention, with its position tables projected once and cut to the text's length.

    The stock module projects all 512 rows for every batch and multiplies each token by them all,
    which for a reply is as much work as the rest of the model.
    """

    def __init__(self, stock: Any, table: Tensor) -> None:
        super().__init__()
        self._heads, self._span = stock.num_attention_heads, stock.pos_ebd_size
        self._scale = (3 * stock.attention_head_size) ** -0.5
        parts = stock.query_proj, stock.key_proj, stock.value_proj
        self._queries, self._keys = (
            (self._scale * part(table)).unflatten(1, (self._heads, -1)).permute(1, 2, 0)
            for part in parts[:2]
        )
        self.projection = nn.Linear(1, 1)
        self.projection.weight = nn.Parameter(torch.cat([part.weight for part in parts]))
        self.projection.bias = nn.Parameter(torch.cat([part.bias for part in parts]))

    def forward(
        self, states: Tensor, mask: Tensor, *_: Any, relative_pos: Tensor, **__: Any
    ) -> tuple[Tensor, None]:
        texts, length = states.shape[:2]
        # (heads, texts, tokens, width): each head then meets its table in one product.
        projected = self.projection(states).unflatten(2, (3, self._heads, -1))
        query, key, value = projected.permute(2, 3, 0, 1, 4).contiguous()
        rows = (relative_pos[0] + self._span).clamp(0, 2 * self._span - 1)
        used = slice(int(rows.min()), int(rows.max()) + 1)

        def against(vectors: Tensor, table: Tensor, index: Tensor) -> Tensor:
            scores = (vectors.flatten(1, 2) @ table[..., used]).unflatten(1, (texts, length))
            return scores.gather(3, (index - used.start).expand(self._heads, texts, -1, -1))

        bias = against(query, self._keys, rows).add_(against(key, self._queries, rows.T).mT)
        bias.masked_fill_(mask[None, :, 0, :1] == 0, -torch.inf)
        output = functional.scaled_dot_product_attention(query, key, value, bias, scale=self._scale)
        return output.permute(1, 2, 0, 3).flatten(2), None


def _speed_up(model: Any) -> None:
    config = model.config
    relative = config.model_type == "deberta-v2" and config.relative_attention
    if relative and getattr(config, "share_att_key", False) and len(config.pos_att_type) == 2:
        encoder = model.base_model.encoder
        table = encoder.get_rel_embedding()
        for layer in encoder.layer:
            layer.attention.self = _RelativeAttention(layer.attention.self, table)
    kernels.use_onednn(model)


def judge_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 on a processor that multiplies in it, which doubles the speed."""
    quick = device.type == "cpu" and kernels.multiplies_bfloat16()
    return torch.bfloat16 if quick else torch.float32


class Entailment:
    def __init__(self, folder: Path, name: str, device: str = "cpu", *, fast: bool = True) -> None:
        transformers.utils.logging.disable_progress_bar()
        self._device = placement.spare_device(device)
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(folder)
            model = AutoModelForSequenceClassification.from_pretrained(
                folder, dtype=judge_dtype(self._device) if fast else torch.float32
            )
        except Exception as error:  # The libraries raise a dozen kinds of error over bad files.
            raise InputError(
                f"The judge {name} could not be loaded: {first_line(error)}"
            ) from error
        self._model = model.eval().requires_grad_(False).to(self._device)
        labels = {label.casefold(): at for at, label in model.config.id2label.items()}
        self._entailment = labels["entailment"]
        self._longest = min(_LONGEST, self._tokenizer.model_max_length)
        if fast:
            with torch.no_grad():
                _speed_up(self._model)

    @torch.inference_mode()
    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (text, statement). A text too long to read loses its start, not its end."""
        self._tokenizer.truncation_side = "left"
        texts, statements = map(list, zip(*pairs, strict=True))
        encoded = self._tokenizer(
            texts, statements, truncation="only_first", max_length=self._longest
        )
        order = sorted(range(len(pairs)), key=lambda at: -len(encoded["input_ids"][at]))
        found = np.zeros(len(pairs), dtype=np.float32)
        while order:
            size = max(1, _BATCH_TOKENS[self._device.type] // len(encoded["input_ids"][order[0]]))
            batch, order = order[:size], order[size:]
            inputs = self._tokenizer.pad(
                {key: [rows[at] for at in batch] for key, rows in encoded.items()},
                padding_side="right",
                pad_to_multiple_of=4,  # Kernels are compiled for each shape.
                return_tensors="pt",
            )
            logits = self._model(**inputs.to(self._device)).logits.float().cpu()
            found[batch] = logits.softmax(1)[:, self._entailment]
        kernels.settle_memory()
        return found
