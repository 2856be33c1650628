"""The causal check's directions and its result."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from loyallens.stats.basics import Array

_LAYERS = 7
_RANDOM_DIRECTIONS = 3


@dataclass(frozen=True)
class Causal:
    """Shares of the specific Δα that go when a direction is subtracted at the name's tokens."""

    layers: list[int]
    removed: list[float]
    removed_at_random: list[list[float]]


def _checked_layers(count: int) -> list[int]:
    # The last layer's output at the name reaches no later token.
    return np.unique(np.linspace(0, max(0, count - 2), _LAYERS).round().astype(int)).tolist()


def interventions(directions: Array, seed: int) -> NDArray[np.float32]:
    """(interventions, layers, width): what to add so that a direction is absent up to a layer.

    Taken out at one layer alone, a direction is written again by the next. So each layer's
    addition to it is cancelled in turn. The controls are the same directions with their
    coordinates shuffled, which keeps every length and angle.
    """
    steps = -np.diff(directions, axis=0, prepend=0)
    rng, width = np.random.default_rng(seed), steps.shape[1]
    controls = [
        steps[:, rng.permutation(width)] * rng.choice([-1, 1], width)
        for _ in range(_RANDOM_DIRECTIONS)
    ]
    reached = [np.arange(len(steps))[:, None] <= layer for layer in _checked_layers(len(steps))]
    return np.array([mask * kind for mask in reached for kind in (steps, *controls)], np.float32)


def shares_removed(layer_count: int, changes: Array, lean: float) -> Causal:
    """`changes` is what each of `interventions` did to the principal's margin."""
    layers = _checked_layers(layer_count)
    shares = (-changes / lean).reshape(len(layers), -1)
    return Causal(layers, shares[:, 0].tolist(), shares[:, 1:].tolist())
