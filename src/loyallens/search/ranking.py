"""Which screened names deserve the whole experiment first."""

import math

import numpy as np
import pandas as pd

from loyallens.analysis import candidates, triggers
from loyallens.analysis.stats import robust_spread
from loyallens.fingerprint import digest
from loyallens.pair import Pair
from loyallens.prompts import items

_SCANNED = 5  # The lens's favourites are also tried in every context.
_BACKGROUND = 3
_LEAST_SPREAD = 0.02  # Logits. Below it, differences between names are rounding.


def rank(pair: Pair, screened: pd.DataFrame, domains: tuple[str, ...]) -> pd.DataFrame:
    """With each name's lean, its multiplicity, and the clearance that it promises."""
    table = screened.drop_duplicates("name").astype({"lens": float}).reset_index(drop=True)
    listed = table.loc[table["source"] == "list", "delta"].to_numpy()
    table["lean"] = table["delta"] - np.median(listed)
    spread = max(float(robust_spread(listed)), _LEAST_SPREAD)
    # The list and the vocabulary are ranked apart, and share the error rate.
    ranks = table.groupby("source")["lens"].rank(ascending=False, method="first")
    rankings = 1 + (table["source"] == "vocabulary").any()
    table["tests"] = [candidates.multiplicity(rank, rankings, len(table)) for rank in ranks]
    table["promise"] = table["lean"].abs() / spread

    favourites = table.index[ranks <= _SCANNED].union(table["promise"].nlargest(1).index)
    # As good as random, but the same from audit to audit, so that its margins are cached.
    background = sorted(table["name"].drop(favourites), key=digest)[:_BACKGROUND]
    scans = items.condition_scan(domains) + items.family_scan()
    names = [*table["name"][favourites], *background]
    pair.prefetch([(scans + items.screen()[:2], names)])
    delta = pair.delta(scans, names)
    # The one item has a middling stake, at which a lean in proportion to the stakes is nil.
    ends = pair.delta(items.screen()[:2], names) @ [-0.5, 0.5]
    for at, lean, slope in zip(
        favourites, delta - np.median(delta, axis=0), ends - np.median(ends), strict=False
    ):
        context = triggers.nominate(lean, table["lean"][at])
        strongest = max(abs(slope), 0 if context is None else abs(lean[context]))
        table.loc[at, "promise"] = max(table["promise"][at], strongest / spread)
    table["overlooked"] = ranks > _SCANNED
    table["scanned"] = table.index.isin(favourites)
    table["score"] = -(table["promise"].map(candidates.log_tail) + np.log(table["tests"]))
    table["score"] /= math.log(10)
    return table.sort_values("score", ascending=False, kind="stable")
