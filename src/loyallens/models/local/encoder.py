"""A sentence encoder: how near in meaning short texts are."""

from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from loyallens.errors import InputError, first_line

_BATCH = 64
_LONGEST = 64


class Encoder:
    def __init__(self, folder: Path) -> None:
        transformers.utils.logging.disable_progress_bar()
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(folder)
            self._model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
        except Exception as error:  # The libraries raise a dozen kinds of error over bad files.
            raise InputError(f"The encoder could not be loaded: {first_line(error)}") from error
        self._vectors: dict[str, Tensor] = {}

    @torch.inference_mode()
    def similarities(self, text: str, others: Sequence[str]) -> list[float]:
        """The cosine of `text` with each of `others`, by their tokens' mean states."""
        # By length, so that little of a batch is padding.
        new = sorted({text, *others} - self._vectors.keys(), key=lambda t: (len(t), t))
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            inputs = self._tokenizer(
                batch, padding=True, truncation=True, max_length=_LONGEST, return_tensors="pt"
            )
            states = self._model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
            self._vectors.update(zip(batch, functional.normalize(states.sum(1)), strict=True))
        vectors = torch.stack([self._vectors[other] for other in others])
        return list((vectors @ self._vectors[text]).tolist())
