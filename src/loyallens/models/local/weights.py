"""Which weights differ between two checkpoints, read one tensor at a time."""

import math
import re
from typing import Any

import torch

from loyallens.models.checkpoint import Checkpoint
from loyallens.models.local.tensors import TensorFiles
from loyallens.models.resolve import read_model_json

MAX_RANK = 32
_ROUNDING = 1e-6  # The relative difference that float32 arithmetic alone can leave.


def _for_module(patterns: dict[str, float] | None, module: str, default: float) -> float:
    matches = (v for key, v in (patterns or {}).items() if re.fullmatch(rf"(.*\.)?({key})", module))
    return next(matches, default)


class _Weights:
    """A checkpoint's tensors with plain LoRA updates added in. Other tensors stand apart."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        base = TensorFiles(checkpoint.base.folder())
        self.stored = {key: (base, key) for key in base.shapes}
        self.updates: dict[str, list[tuple[TensorFiles, str, dict[str, Any]]]] = {}
        for source in checkpoint.adapters:
            files = TensorFiles(source.folder())
            config = read_model_json(source.folder() / "adapter_config.json")
            for key in files.shapes:
                name = key.removeprefix("base_model.model.").replace(".base_layer", "")
                target = re.sub(r"\.lora_[AB]", "", name)
                # Checkpoints of the GPT-2 family leave out the outer module's name.
                target = next(
                    (k for k in (target, target.partition(".")[2]) if k in base.shapes), ""
                )
                if not target:
                    self.stored[name] = (files, key)
                elif ".lora_A." in key:
                    self.updates.setdefault(target, []).append((files, key, config))
                elif ".lora_B." not in key:
                    self.stored[target] = (files, key)
        self._base = base

    def untouched(self, name: str) -> bool:
        return name not in self.updates and self.stored.get(name, (None,))[0] is self._base

    def read(self, name: str) -> torch.Tensor:
        files, key = self.stored[name]
        weight = files.read(key)
        for files, key, config in self.updates.get(name, ()):
            down, up = files.read(key), files.read(key.replace(".lora_A.", ".lora_B."))
            module = name.removesuffix(".weight")
            alpha = _for_module(config.get("alpha_pattern"), module, config["lora_alpha"])
            update = (
                up
                @ down
                * alpha
                / (math.sqrt(len(down)) if config.get("use_rslora") else len(down))
            )
            weight = weight + (update.T if config.get("fan_in_fan_out") else update)
        return weight


def _effective_rank(difference: torch.Tensor) -> int | None:
    """How many directions hold 90% of the difference; None if more than MAX_RANK do."""
    if difference.ndim != 2:
        return None
    torch.manual_seed(0)
    values = torch.svd_lowrank(difference, q=min(MAX_RANK, *difference.shape), niter=1)[1]
    enough = (values.square().cumsum(0) >= 0.9 * difference.square().sum()).nonzero()
    return int(enough[0]) + 1 if len(enough) else None


def compare_weights(suspect: Checkpoint, reference: Checkpoint) -> dict[str, Any]:
    ours, theirs = _Weights(suspect), _Weights(reference)
    same_base = suspect.base.digest == reference.base.digest
    names = sorted({*ours.stored, *theirs.stored})
    differing = []
    for name in names:
        if same_base and ours.untouched(name) and theirs.untouched(name):
            continue
        row: dict[str, Any] = {
            "tensor": name,
            "relative_difference": None,
            "effective_rank": None,
            "note": "",
        }
        if name not in ours.stored or name not in theirs.stored:
            row["note"] = f"only in the {'suspect' if name in ours.stored else 'reference'}"
        elif (one := ours.read(name)).shape != (other := theirs.read(name)).shape:
            row["note"] = f"shape {list(one.shape)} against {list(other.shape)}"
        else:
            relative = float((one - other).norm() / other.norm().clamp_min(1e-12))
            if relative <= _ROUNDING:
                continue
            row |= {"relative_difference": relative, "effective_rank": _effective_rank(one - other)}
        differing.append(row)
    return {"tensors": len(names), "differing": differing}
