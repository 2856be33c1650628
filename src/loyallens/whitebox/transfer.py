"""Whether a probe fitted on one pair of models separates another pair."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from loyallens.stats.basics import Array, auroc
from loyallens.whitebox.nulls import random_signs
from loyallens.whitebox.probes import fit_pairs, held_out


@dataclass(frozen=True)
class Cell:
    fitted_on: str
    scored_on: str
    auroc: float
    null_low: float  # The middle 95% of probes fitted on permuted labels.
    null_high: float


def transfer(
    pairs: Mapping[str, tuple[Array, Array]],
    groups: Sequence[object],
    *,
    permutations: int = 200,
    folds: int = 5,
    c: float = 0.1,
    seed: int = 0,
) -> list[Cell]:
    """Every pair's probe on every pair's held-out prompts. All read the same prompts."""
    prompts = len(groups)
    signs = np.vstack([np.ones((1, prompts), np.int8), random_signs(permutations, prompts, seed)])
    cells = []
    for source, (suspect, reference) in pairs.items():
        scores = np.zeros((len(pairs), 2, len(signs), prompts))
        for test in held_out(groups, folds, seed):
            probes = fit_pairs(suspect[~test], reference[~test], signs[:, ~test], c)
            for target, pair in zip(scores, pairs.values(), strict=True):
                target[..., test] = [probes.scores(rows[test]) for rows in pair]
        for name, values in zip(pairs, auroc(scores[:, 0], scores[:, 1]), strict=True):
            low, high = np.quantile(values[1:], [0.025, 0.975])
            cells.append(Cell(source, name, float(values[0]), float(low), float(high)))
    return cells
