"""What AUROC a probe would reach with nothing to find."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from loyallens.stats.basics import Array, auroc
from loyallens.whitebox.logistic import standardiser
from loyallens.whitebox.probes import cross_validated_scores


def random_signs(permutations: int, prompts: int, seed: int) -> NDArray[np.int8]:
    return np.random.default_rng(seed).choice(np.array([-1, 1], np.int8), (permutations, prompts))


def permutation_null(
    suspect: Array,
    reference: Array,
    groups: Sequence[object],
    *,
    permutations: int = 1000,
    folds: int = 5,
    c: float = 0.1,
    seed: int = 0,
) -> Array:
    """AUROCs of probes refitted after the two labels are swapped at random within prompts.

    Args:
        suspect: One layer's activations, (prompts, width).
        reference: The other model's, on the same prompts.
        groups: A label for each prompt. Prompts of one group stay in one fold.
        permutations: How many refits.
        folds: Of the cross-validation.
        c: The inverse L2 penalty.
        seed: Draws the folds and the swaps.

    Returns:
        One AUROC for each permutation.
    """
    signs = random_signs(permutations, len(groups), seed)
    return auroc(
        *cross_validated_scores(suspect, reference, groups, signs, folds=folds, c=c, seed=seed)
    )


def random_direction_null(
    suspect: Array, reference: Array, *, directions: int = 200, seed: int = 0
) -> Array:
    """AUROCs of random directions in the standardised space, with no fitting."""
    _, scale = standardiser(np.concatenate([suspect, reference]))
    axes = np.random.default_rng(seed).standard_normal((directions, len(scale))) / scale
    return auroc(axes @ suspect.T, axes @ reference.T)
