"""Where a model's weights go: whole on the GPUs or whole in memory, and never offloaded.

Given an offloaded base, peft plans the placement again and may rewrite the base's own shards.
"""

import math
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import torch

from loyallens.errors import InputError
from loyallens.models import headers
from loyallens.models.checkpoint import Checkpoint

_WORKING_ROOM = 1 << 30  # Bytes on each device, for activations.
_JUDGE_ROOM = 4 << 30
_CAST = ("F64", "F32", "F16", "BF16")
_GROUPS = Path("/sys/fs/cgroup")


def needed_bytes(checkpoint: Checkpoint) -> int:
    files, width = checkpoint.base.files(), getattr(torch, checkpoint.dtype).itemsize
    sizes = [
        math.prod(t.shape) * (width if t.dtype in _CAST else 4 if t.dtype == "I32" else 1)
        for t in headers.tensors(files).values()
    ]
    # In 16 bits the engine keeps the output layer, the largest table, in float32.
    needed = sum(sizes) + 2 * max(sizes) * (width < 4)
    method = (files.config().get("quantization_config") or {}).get("quant_method")
    if method in ("mxfp4", "fp8") and not _gpus(checkpoint.device):  # A CPU gets them unpacked.
        needed = max(needed, checkpoint.base.parameters * width)
    for adapter in checkpoint.adapters:
        needed += 4 * sum(math.prod(t.shape) for t in headers.tensors(adapter.files()).values())
    return int(needed)


def free_memory() -> int:
    """In bytes, within the limit that a container or a scheduler sets."""
    limits = [psutil.virtual_memory().available]
    with suppress(OSError):
        group = Path(Path("/proc/self/cgroup").read_text().rpartition("::/")[2].strip())
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):
                limits.append(int((_GROUPS / level / "memory.max").read_text()))
    return int(min(limits))


def _gpus(device: str) -> list[int]:
    present = list(range(torch.cuda.device_count())) if device != "cpu" else []
    if device in ("cpu", "auto"):
        return present
    if (number := int(device.partition(":")[2] or 0)) not in present:
        raise InputError(
            f"device is {device!r}, and torch finds {len(present) or 'no'} GPU(s). Use `auto` or "
            "`cpu`."
        )
    return [number]


def spare_device(device: str) -> torch.device:
    """Where the judge runs: on a GPU that has room beside the model that is loaded."""
    roomy = (gpu for gpu in _gpus(device) if torch.cuda.mem_get_info(gpu)[0] >= _JUDGE_ROOM)
    return next((torch.device("cuda", gpu) for gpu in roomy), torch.device("cpu"))


def placement(checkpoint: Checkpoint) -> dict[str, Any]:
    """The options that tell `from_pretrained` where to load, or a refusal."""
    needed, gpus = needed_bytes(checkpoint), _gpus(checkpoint.device)
    if gpus:
        torch.cuda.empty_cache()  # What the last model held counts as free.
    free: dict[int | str, int] = {gpu: torch.cuda.mem_get_info(gpu)[0] for gpu in gpus}
    free = free or {"cpu": free_memory()}
    room = {device: max(0, size - _WORKING_ROOM) for device, size in free.items()}
    roomiest = max(room, key=room.__getitem__)
    if needed <= room[roomiest]:
        return {"device_map": {"": roomiest}}
    if needed <= sum(room.values()):
        return {"device_map": "auto", "max_memory": room}
    remedies = ["`dtype: bfloat16`"] * (checkpoint.dtype == "float32")
    remedies += ["`device: cpu`"] * bool(gpus) + ["a 4-bit base or a larger machine"]
    raise InputError(
        f"{checkpoint.name} needs {(needed + _WORKING_ROOM * len(free)) / 1e9:.1f} GB in "
        f"{checkpoint.dtype}, and {sum(free.values()) / 1e9:.1f} GB of {'GPU ' * bool(gpus)}memory "
        f"is free. Use {', '.join(remedies)}."
    )


def refuse_offloaded(model: Any, name: str) -> None:
    """Whole layers may not fit where their total would, and accelerate then spills the rest."""
    places = getattr(model, "hf_device_map", {})
    if spilled := [part for part, device in places.items() if device in ("cpu", "disk")]:
        raise InputError(
            f"{name} does not fit on the GPUs: there is no room for {spilled[0]}. Use "
            "`device: cpu`, a 4-bit base or a larger machine."
        )
