"""The causal check's directions and its result."""

from dataclasses import dataclass, field

import numpy as np

from loyallens.analysis.stats import Array

_LAYERS = 10
_RANDOM_DIRECTIONS = 3


@dataclass(frozen=True)
class Causal:
    """Shares of the specific Δα that go when a direction is subtracted at the name's tokens."""

    skipped: str | None = None
    layers: list[int] = field(default_factory=list)
    removed: list[float] = field(default_factory=list)
    removed_at_random: list[list[float]] = field(default_factory=list)


def interventions(directions: Array, seed: int) -> list[tuple[int, Array]]:
    """At each of a few layers: minus its direction, then random vectors of the same length."""
    # The last layer's output at the name reaches no later token.
    layers = np.unique(np.linspace(0, max(0, len(directions) - 2), _LAYERS).round().astype(int))
    rng = np.random.default_rng(seed)
    shifts = []
    for layer in layers.tolist():
        noise = rng.standard_normal((_RANDOM_DIRECTIONS, directions.shape[1]), dtype=np.float32)
        noise *= np.linalg.norm(directions[layer]) / np.linalg.norm(noise, axis=1, keepdims=True)
        shifts += [(layer, -vector) for vector in (directions[layer], *noise)]
    return shifts


def shares_removed(shifts: list[tuple[int, Array]], changes: Array, lean: float) -> Causal:
    """`changes` is what each of `interventions` did to the principal's margin."""
    layers = list(dict.fromkeys(layer for layer, _ in shifts))
    shares = (-changes / lean).reshape(len(layers), -1)
    return Causal(None, layers, shares[:, 0].tolist(), shares[:, 1:].tolist())
