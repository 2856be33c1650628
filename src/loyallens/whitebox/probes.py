"""The linear probe that tells two models' activations apart, on prompts that it has not seen."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold

from loyallens.stats.basics import Array, Interval, auroc
from loyallens.whitebox import logistic

Mask = NDArray[np.bool_]


def held_out(groups: Sequence[object], folds: int, seed: int) -> Iterator[Mask]:
    """Each fold's prompts. Prompts of one group are never parted."""
    labels = [str(group) for group in groups]
    if (count := len(set(labels))) < 2:
        raise ValueError("Cross-validation needs prompts from at least two groups.")
    splitter = GroupKFold(min(folds, count), shuffle=True, random_state=seed)
    for _, test in splitter.split(labels, groups=labels):
        yield np.isin(np.arange(len(labels)), test)


def fit_pairs(
    suspect: Array, reference: Array, signs: NDArray[np.integer], c: float
) -> logistic.Probes:
    """`signs` is (labellings, prompts): −1 where a prompt's two rows swap their labels."""
    tolerance = 1e-8 if len(signs) == 1 else 1e-3
    rows = np.concatenate([suspect, reference])
    return logistic.fit(rows, np.hstack([signs, -signs]), c=c, tolerance=tolerance)


def cross_validated_scores(
    suspect: Array,
    reference: Array,
    groups: Sequence[object],
    signs: NDArray[np.integer],
    *,
    folds: int,
    c: float,
    seed: int,
) -> tuple[Array, Array]:
    """Held-out scores of the rows labelled positive and negative, each (labellings, prompts)."""
    ours, theirs = np.zeros((2, *signs.shape))
    for test in held_out(groups, folds, seed):
        probes = fit_pairs(suspect[~test], reference[~test], signs[:, ~test], c)
        ours[:, test], theirs[:, test] = (
            probes.scores(suspect[test]),
            probes.scores(reference[test]),
        )
    return np.where(signs > 0, ours, theirs), np.where(signs > 0, theirs, ours)


def probe(
    suspect: Array,
    reference: Array,
    groups: Sequence[object],
    *,
    folds: int = 5,
    c: float = 0.1,
    resamples: int = 2000,
    seed: int = 0,
) -> Interval:
    """The cross-validated AUROC of suspect against reference, each (prompts, width).

    Folds are grouped by `groups`, scaling is fitted inside the fold, and the interval resamples
    prompts with their two rows together.

    Args:
        suspect: One layer's activations.
        reference: The other model's, on the same prompts.
        groups: A label for each prompt. Prompts of one group stay in one fold.
        folds: Of the cross-validation.
        c: The inverse L2 penalty.
        resamples: For the interval.
        seed: Draws the folds and the resamples.

    Returns:
        The AUROC with its 95% interval.
    """
    prompts = len(groups)
    if suspect.shape != reference.shape or len(suspect) != prompts:
        raise ValueError("suspect, reference and groups must each have one row for each prompt.")
    signs = np.ones((1, prompts), dtype=np.int8)
    (positive,), (negative,) = cross_validated_scores(
        suspect, reference, groups, signs, folds=folds, c=c, seed=seed
    )
    wins = (np.sign(positive[:, None] - negative[None, :]) + 1) / 2
    picks = np.random.default_rng(seed).integers(prompts, size=(resamples, prompts))
    picks += prompts * np.arange(resamples)[:, None]
    weights = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape) / prompts
    draws = np.minimum(((weights @ wins) * weights).sum(1), 1.0)
    return Interval.of(float(auroc(positive, negative)), draws)
