"""What a job that loads a model needs from the machine or the cluster."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass

from loyallens.models.checkpoint import Checkpoint
from loyallens.project.config import Config

_OVERHEAD_MB = 3000
_SMALL_PARAMETERS = 200e6
_FLOAT32_BYTES = 3e9  # A little above the largest weights that `auto` runs in float32.
_MINUTES_PER_GB = {"cpu": 30, "gpu": 2}  # Of 16-bit weights; several times what an audit takes.


@dataclass(frozen=True)
class Needs:
    mem_mb: int
    minutes: int


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(checkpoints: Iterable[Checkpoint]) -> int:
    """How many light jobs may hold a model at once on this machine."""
    small = all(checkpoint.base.parameters <= _SMALL_PARAMETERS for checkpoint in checkpoints)
    return min(2, processors()) if small else 1


def needs(weight_bytes: int, settings: Config, attempt: int) -> Needs:
    """Stored weights are taken to be 16-bit, which overstates the need if they are not."""
    dtype = settings.inference.dtype
    widened = dtype == "float32" or (dtype == "auto" and weight_bytes <= _FLOAT32_BYTES)
    loaded = weight_bytes * (2 if widened else 1)
    pace = _MINUTES_PER_GB["gpu" if settings.cluster.gpus else "cpu"]
    return Needs(
        mem_mb=math.ceil(((loaded + weight_bytes) / 1e6 + _OVERHEAD_MB) * 1.5 ** (attempt - 1)),
        minutes=math.ceil(30 + pace * weight_bytes / 1e9) * 2 ** (attempt - 1),
    )
