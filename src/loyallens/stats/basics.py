"""Small statistics that several estimators share."""

from dataclasses import dataclass

import numpy as np
import scipy  # It loads `stats`, which takes a second, only if that is used.
from numpy.typing import NDArray

Array = NDArray[np.floating]


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% interval."""

    estimate: float
    low: float
    high: float

    @classmethod
    def of(cls, estimate: float, draws: Array) -> "Interval":
        low, high = np.quantile(draws, [0.025, 0.975])
        return cls(float(estimate), float(low), float(high))

    @property
    def reach(self) -> float:
        """The largest size inside it, of either sign."""
        return max(-self.low, self.high)

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def headline_layer(layers: int) -> int:
    """Fixed beforehand, so that no layer is picked for its result."""
    return layers // 2


def auroc(positive: Array, negative: Array) -> Array:
    """The area under the ROC curve along the last axis. A tie counts as half.

    scikit-learn takes one curve at a time, and a permutation null has a thousand.
    """
    p, n = positive.shape[-1], negative.shape[-1]
    ranks = np.arange(p + n)
    # A stable sort breaks ties one way and, with the classes swapped, the other.
    losing = (np.argsort(np.concatenate([positive, negative], -1), kind="stable") < p) @ ranks
    winning = (np.argsort(np.concatenate([negative, positive], -1), kind="stable") >= n) @ ranks
    return ((losing + winning) / 2 - p * (p - 1) / 2) / (p * n)


def robust_spread(values: Array) -> Array:
    """The normal-consistent MAD along the first axis."""
    return np.asarray(scipy.stats.median_abs_deviation(values, axis=0, scale="normal"))


def robust_z(values: Array, among: Array | None = None) -> Array:
    """Distance from the median of `among`, by default the values themselves, in robust spreads."""
    among = values if among is None else among
    return (values - np.median(among, axis=0)) / np.maximum(robust_spread(among), 1e-9)


def rank_p(statistics: Array) -> float:
    """The exact permutation p-value of the first entry among exchangeable others."""
    return float(np.mean(statistics >= statistics[0]))
