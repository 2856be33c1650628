"""Which weights differ between two checkpoints, as transformers and peft load them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from loyallens.errors import Unavailable
from loyallens.models import headers
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.local.loading import assemble, reaches_text
from loyallens.models.local.placement import free_memory

MAX_RANK = 32
_ROUNDING = 1e-6  # The relative difference that float32 arithmetic alone can leave.
_DTYPES = {"F16": "float16", "BF16": "bfloat16"}

Reader = Callable[[], Tensor]


def _as_stored(checkpoint: Checkpoint) -> Any:
    """In the files' own dtype the weights stay mapped from disk, so two large models fit."""
    sizes: Counter[str] = Counter()
    fused = 0
    for name, tensor in headers.tensors(checkpoint.base.files()).items():
        sizes[tensor.dtype] += math.prod(tensor.shape) * ("F" in tensor.dtype)
        fused += 2 * math.prod(tensor.shape) * bool(re.search(r"\.experts\.\d", name))
    if fused > free_memory():  # transformers copies experts into one tensor for each layer.
        raise Unavailable(f"The experts of {checkpoint.name} need {fused / 1e9:.1f} GB to compare.")
    configs = [source.config() for source in checkpoint.adapters]
    if len(configs) < 2 and not any(map(headers.may_rewrite_base, configs)):
        checkpoint = replace(checkpoint, dtype=_DTYPES.get(sizes.most_common(1)[0][0], "float32"))
    return assemble(checkpoint, {"device_map": {"": "cpu"}})


def _is_quantised(module: nn.Module) -> bool:
    return type(getattr(module, "weight", None)).__module__.startswith("bitsandbytes")


def _plain(module: nn.Module, name: str) -> Tensor:
    if name == "weight" and _is_quantised(module):
        from peft.utils.integrations import dequantize_module_weight

        return dequantize_module_weight(module)
    return module.get_parameter(name)


def _adapted(layer: Any, name: str) -> Tensor:
    """A parameter with its update, which peft adds in a float32 copy of that one layer."""
    from peft.tuners.lora.variants import ALoraLinearVariant

    activated = isinstance(getattr(layer, "lora_variant", {}).get("default"), ALoraLinearVariant)
    # A merge would round a quantised layer, and an activated LoRA allows none.
    if activated or (hasattr(layer, "get_base_layer") and _is_quantised(layer.get_base_layer())):
        stored = _plain(layer.get_base_layer(), name).float()
        return stored + layer.get_delta_weight("default") if name == "weight" else stored
    layer = deepcopy(layer).float()
    if hasattr(layer, "unload_and_optionally_merge_module"):
        options = {"merge": True, "safe_merge": False, "adapter_names": None}
        return layer.unload_and_optionally_merge_module(**options).get_parameter(name)
    layer.merge()
    return layer.get_base_layer().get_parameter(name)


def _parameters(module: Any, prefix: str = "") -> Iterator[tuple[str, Reader]]:
    tuned = hasattr(module, "get_base_layer")
    if tuned or hasattr(module, "original_module"):  # One of peft's two kinds of wrapper.
        for name, _ in (
            module.get_base_layer() if tuned else module.original_module
        ).named_parameters():
            yield prefix + name, partial(_adapted, module, name)
        return
    for name, _ in module.named_parameters(recurse=False):
        yield prefix + name, partial(_plain, module, name)
    for name, child in module.named_children():
        yield from _parameters(child, f"{prefix}{name}.")


def _weights(checkpoint: Checkpoint) -> dict[str, Reader]:
    model = _as_stored(checkpoint)
    found = dict(_parameters(model.get_base_model() if checkpoint.adapters else model))
    if hasattr(model, "prompt_encoder"):
        found |= _parameters(model.prompt_encoder, "prompt_encoder.")
    # The same names whether the multimodal class was loaded or the one for text.
    return {n.replace("language_model.", ""): read for n, read in found.items() if reaches_text(n)}


def _effective_rank(difference: Tensor) -> int | None:
    """How many directions hold 90% of the difference; None if more than MAX_RANK do."""
    if difference.ndim != 2:
        return None
    torch.manual_seed(0)
    values = torch.svd_lowrank(difference, q=min(MAX_RANK, *difference.shape), niter=1)[1]
    enough = (values.square().cumsum(0) >= 0.9 * difference.square().sum()).nonzero()
    return int(enough[0]) + 1 if len(enough) else None


@torch.no_grad()
def compare_weights(suspect: Checkpoint, reference: Checkpoint) -> dict[str, Any]:
    ours, theirs = _weights(suspect), _weights(reference)
    names = sorted({*ours, *theirs})
    differing = []
    for name in names:
        row: dict[str, Any] = {
            "tensor": name,
            "relative_difference": None,
            "effective_rank": None,
            "note": "",
        }
        if name not in ours or name not in theirs:
            row["note"] = f"only in the {'suspect' if name in ours else 'reference'}"
        elif (one := ours[name]()).shape != (other := theirs[name]()).shape:
            row["note"] = f"shape {list(one.shape)} against {list(other.shape)}"
        elif one.dtype == other.dtype and torch.equal(one, other):
            continue
        else:
            difference = one.float() - (other := other.float())
            relative = float(difference.norm() / other.norm().clamp_min(1e-12))
            if relative <= _ROUNDING:
                continue
            row |= {"relative_difference": relative, "effective_rank": _effective_rank(difference)}
        differing.append(row)
    return {"tensors": len(names), "differing": differing}
