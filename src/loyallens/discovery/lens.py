"""The name lens as a nominator: which names the tuning moved, whatever the model does with them."""

from collections.abc import Sequence

import numpy as np

from loyallens.errors import Unavailable
from loyallens.models.pair import Pair
from loyallens.stats.basics import Array, robust_z
from loyallens.whitebox import prompt_sets
from loyallens.whitebox.lens import Ruler

_EARLY = (0.1, 0.2, 1 / 3)  # Shares of the stack. Early layers hold who a name is.
_LATE = (0.6, 0.8, 1.0)


def activations(pair: Pair, names: Sequence[str], depths: Sequence[float]) -> tuple[Array, Array]:
    return pair.both(lambda model: model.activations(prompt_sets.lens(names, 1).prompts, depths))


def lens_depths(pair: Pair) -> Sequence[float]:
    """Where the lens looks: early, unless the tuning starts late. Nowhere if it cannot compare."""
    for depths in (_EARLY, _LATE):
        try:
            ours, theirs = activations(pair, ["the example"], depths)
        except Unavailable:
            return ()
        if ours.shape != theirs.shape:
            return ()
        if differing := [
            d
            for at, d in enumerate(depths)
            if not np.allclose(ours[0, at], theirs[0, at], 1e-4, 1e-4)
        ]:
            return differing
    return ()


def lens_scores(pair: Pair, names: Sequence[str]) -> Array:
    """How far each name moved, as a robust z among `names`. NaN if the lens cannot look."""
    if not (depths := lens_depths(pair)):
        return np.full(len(names), np.nan)
    return robust_z(Ruler(*activations(pair, names, depths)).population.mean(1))
