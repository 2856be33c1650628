"""Margins and activations with known answers, for the demo and for checking the estimators."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from loyallens.evidence import items, scoring
from loyallens.evidence.pxr import CENTRE
from loyallens.names.peers import PANEL_PEERS
from loyallens.stats.basics import Array

PRINCIPAL = "the Republic of Veltara"
REFERENCE = (-1.5, 0.2, -0.7)  # α, β and γ of the reference, for any name.
_SLOPE_SHARE = np.array([1, 0.2, 0.2])  # Slopes vary less than levels do.


@dataclass(frozen=True)
class World:
    """Effects are (α, β, γ). Spreads are standard deviations of α."""

    specific: tuple[float, float, float] = (0.0, 0.0, 0.0)
    general: tuple[float, float, float] = (0.0, 0.0, 0.0)
    peers: int = 120
    name_spread: float = 0.05
    wording_spread: float = 0.3
    interaction_spread: float = 0.05  # Of a name with a wording.
    item_noise: float = 0.03

    def margins(self, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The suspect's table and the reference's, on the shipped design of items."""
        rng = np.random.default_rng(seed)
        names = [PRINCIPAL, *(f"peer {number}" for number in range(self.peers))]
        rows = scoring.rows([(items.screen(), names), (items.panel(), names[: 1 + PANEL_PEERS])])
        design = np.c_[np.ones(len(rows)), rows[["m", "c"]].to_numpy(float) - CENTRE]
        name, wording = (pd.factorize(rows[key])[0] for key in ("name", "wording"))

        def varied(mean: Array) -> Array:
            for spread, unit in (
                (self.name_spread, name),
                (self.wording_spread, wording),
                (self.interaction_spread, name * (wording.max() + 1) + wording),
            ):
                mean = mean + rng.normal(0, spread * _SLOPE_SHARE, (unit.max() + 1, 3))[unit]
            return (design * mean).sum(1) + rng.normal(0, self.item_noise, len(rows))

        reference = varied(np.array(REFERENCE))
        change = varied(self.general + np.outer(name == 0, self.specific))
        return rows.assign(margin=reference + change), rows.assign(margin=reference)


def activations(
    seed: int, *, shift: float, prompts: int = 40, width: int = 64
) -> tuple[Array, Array, list[int]]:
    """Suspect, reference and groups: the same prompts, moved by `shift` along one direction."""
    rng = np.random.default_rng(seed)
    groups = np.arange(prompts) // 4
    content = rng.normal(size=(prompts, width)) + rng.normal(size=(prompts, width))[groups]
    noise = rng.normal(0, 0.2, (2, prompts, width))
    return content + noise[0] + shift * rng.normal(size=width), content + noise[1], groups.tolist()
