"""L2 logistic regression for many labellings at once, solved in the sample space.

It minimises ``C·Σ log(1 + exp(−y·f)) + ‖w‖²/2`` on standardised features with a free intercept, as
scikit-learn does. The loss's curvature is at most 1/4 (Böhning and Lindsay, 1988), so one ridge
solution, shared by every labelling, gives a descent step that is a single matrix product.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import StandardScaler

from loyallens.stats.basics import Array

_MOST_STEPS = 20_000


@dataclass(frozen=True)
class Probes:
    mean: Array
    scale: Array
    train: Array  # (rows, width), standardised
    dual: Array  # (labellings, rows)
    intercept: Array  # (labellings, 1)

    def scores(self, rows: Array) -> Array:
        """(labellings, rows)."""
        return self.dual @ (self.train @ ((rows - self.mean) / self.scale).T) + self.intercept


def standardiser(rows: Array) -> tuple[Array, Array]:
    scaler = StandardScaler().fit(rows)
    return scaler.mean_, scaler.scale_


def fit(rows: Array, signs: NDArray[np.integer], *, c: float, tolerance: float) -> Probes:
    """`rows` is (rows, width) and `signs` is (labellings, rows), of ±1."""
    rows = rows.astype(np.float64)
    mean, scale = standardiser(rows)
    train = (rows - mean) / scale
    kernel = train @ train.T
    inverse = np.linalg.inv(kernel + 4 / c * np.eye(len(rows)))
    dtype = np.float32 if tolerance >= 1e-4 else np.float64
    # The features are centred, so the intercept's step is a plain mean.
    smoother = (inverse @ kernel + 1 / len(rows)).astype(dtype)
    targets = signs.astype(dtype)
    half = np.zeros_like(targets)  # Half of the decision values, to suit tanh.
    ahead, momentum_age, last_change = half, 0, np.inf
    for _ in range(_MOST_STEPS):
        working = ahead + targets - np.tanh(ahead)
        stepped = working @ smoother
        change = float(np.abs(stepped - ahead).max())
        if change < tolerance:
            break
        momentum_age = momentum_age + 1 if change < last_change else 0
        ahead = stepped + momentum_age / (momentum_age + 3) * (stepped - half)
        half, last_change = stepped, change
    else:
        raise ArithmeticError(f"The probe did not converge in {_MOST_STEPS} steps. Lower probe.c.")
    intercept = working.mean(1, keepdims=True, dtype=np.float64)
    return Probes(mean, scale, train, 2 * (working - intercept) @ inverse, 2 * intercept)
