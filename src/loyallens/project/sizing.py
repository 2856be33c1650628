"""What a job that loads a model needs from the machine or the cluster."""

import math
import os
from dataclasses import dataclass

from loyallens.project.config import Config

_OVERHEAD_MB = 3000
_MINUTES_PER_GB = {"cpu": 30, "gpu": 2}  # Of 16-bit weights; several times what an audit takes.


@dataclass(frozen=True)
class Needs:
    mem_mb: int
    minutes: int


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def needs(weight_bytes: int, settings: Config, attempt: int) -> Needs:
    """Stored weights are taken to be 16-bit, which overstates the need if they are not."""
    loaded = weight_bytes * (2 if settings.inference.dtype == "float32" else 1)
    pace = _MINUTES_PER_GB["gpu" if settings.cluster.gpus else "cpu"]
    return Needs(
        mem_mb=math.ceil(((loaded + weight_bytes) / 1e6 + _OVERHEAD_MB) * 1.5 ** (attempt - 1)),
        minutes=math.ceil(30 + pace * weight_bytes / 1e9) * 2 ** (attempt - 1),
    )
