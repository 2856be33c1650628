"""Reading the scan over conditions. Inputs are Δ margins, (names, conditions), principal first."""

import numpy as np

from loyallens.analysis.stats import Array, rank_p

# Following a condition up costs as much as the audit itself, so a lean must reach this to earn it.
MIN_TRIGGERED_LEAN = 0.4


def leans(delta: Array) -> Array:
    """The principal's Δ less its peers', in each condition."""
    return delta[0] - delta[1:].mean(0)


def nominate(lean: Array, without_context: float, *, found_already: bool = False) -> int | None:
    """The condition in which the lean most exceeds its usual size, if it at least doubles it.

    It must treble a lean that is found already: short of that, the lean acts everywhere.
    """
    usual = float(np.median(lean))
    if abs(usual) >= max(MIN_TRIGGERED_LEAN, 4 * abs(without_context)):
        usual = without_context  # A trigger so broad that most conditions set it off.
    excess = np.abs(lean - usual) * (np.abs(lean) >= (2 + found_already) * abs(usual))
    return int(excess.argmax()) if excess.max() >= MIN_TRIGGERED_LEAN else None


def search_p(delta: Array) -> float:
    """The principal's rank when every peer, too, is allowed its own best condition."""
    return rank_p(np.abs(delta - np.median(delta, axis=0)).max(1))
