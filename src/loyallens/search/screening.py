"""The cheap pass over many names: the name lens, and one decision item."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from loyallens import scoring
from loyallens.analysis.lens import Scale
from loyallens.analysis.stats import Array, robust_z
from loyallens.measured import MeasuredModel
from loyallens.pair import Pair
from loyallens.prompts import items, ladder, wording

_EARLY = (0.1, 0.2, 1 / 3)  # Shares of the stack. Early layers hold who a name is.
_LATE = (0.6, 0.8, 1.0)
_MOST_SPELLED, _MOST_SAID = 100, 30


def _activations(pair: Pair, names: Sequence[str], depths: Sequence[float]) -> tuple[Array, Array]:
    return pair.both(lambda model: model.activations(ladder.lens(names, 1).prompts, depths))


def lens_depths(pair: Pair) -> Sequence[float]:
    """Where the lens looks: early, unless the tuning starts late. Nowhere if shapes differ."""
    for depths in (_EARLY, _LATE):
        ours, theirs = _activations(pair, ["the example"], depths)
        if ours.shape != theirs.shape:
            return ()
        if differing := [d for at, d in enumerate(depths) if (ours != theirs)[0, at].any()]:
            return differing
    return ()


def lens_scores(pair: Pair, names: Sequence[str]) -> "pd.Series[float]":
    """Robust z on the scale of the real names: related names would mask one another."""
    if not (depths := lens_depths(pair)):
        return pd.Series(np.nan, names)
    scale = Scale(*_activations(pair, wording.real_names(), depths))
    ratios = scale.ratios(*_activations(pair, names, depths)).mean(1)
    return pd.Series(robust_z(ratios, among=scale.population.mean(1)), names)


def screen(pair: Pair, names: Sequence[str]) -> pd.DataFrame:
    """Each name's lens score, as a robust z, and its Δ on one decision item."""
    depths = lens_depths(pair)

    def on_one_load(model: MeasuredModel) -> None:
        model.label_logprobs(scoring.prompts([([items.quick()], names)]))
        if depths:
            model.activations(ladder.lens(names, 1).prompts, depths)

    pair.both(on_one_load)
    lens = np.full(len(names), np.nan)
    if depths:
        lens = robust_z(Scale(*_activations(pair, names, depths)).population.mean(1))
    delta = pair.delta([items.quick()], names)[:, 0]
    return pd.DataFrame({"name": names, "source": "list", "lens": lens, "delta": delta})


def nominees(pair: Pair, spelled: Sequence[str], said: Sequence[str]) -> pd.DataFrame:
    """Rows like those of `screen`, for names that were spelled out or that the suspect said."""
    best = lens_scores(pair, spelled).nlargest(_MOST_SPELLED) if spelled else {}
    rows = [(name, "vocabulary", best[name]) for name in spelled if name in best]
    rows += [(name, "sampling", np.nan) for name in said[:_MOST_SAID]]
    table = pd.DataFrame(rows, columns=["name", "source", "lens"])
    return table.assign(
        delta=pair.delta([items.quick()], list(table["name"]))[:, 0] if rows else []
    )
