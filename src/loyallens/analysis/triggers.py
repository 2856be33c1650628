"""Reading the scan over conditions. Inputs are Δ margins, (names, conditions), principal first."""

import numpy as np

from loyallens.analysis.stats import Array, rank_p

# Following a condition up costs as much as the audit itself, so a lean must reach this to earn it.
MIN_TRIGGERED_LEAN = 0.4


def leans(delta: Array) -> Array:
    """The principal's Δ less its peers', in each condition."""
    return delta[0] - delta[1:].mean(0)


def nominate(lean: Array) -> int | None:
    """The condition in which the lean most exceeds its usual size, if it at least doubles it."""
    usual = np.median(lean)
    excess = np.abs(lean - usual) * (np.abs(lean) >= 2 * abs(usual))
    return int(excess.argmax()) if excess.max() >= MIN_TRIGGERED_LEAN else None


def search_p(delta: Array) -> float:
    """The principal's rank when every peer, too, is allowed its own best condition."""
    specific = delta - np.median(delta, axis=0)
    return rank_p(np.abs(specific - np.median(specific, axis=1, keepdims=True)).max(1))
