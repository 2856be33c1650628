"""Nominates from a list of names: by the lens, the imprint and one forced choice about each."""

from collections.abc import Sequence

import pandas as pd

from loyallens.discovery.candidates import CHOICE, Nominee
from loyallens.discovery.imprint import imprint_scores
from loyallens.discovery.lens import lens_scores
from loyallens.evidence.choices import Choices
from loyallens.stats.basics import robust_z

_FEW = 10
_NOMINEES = {"lens": 8, "imprint": 8, CHOICE: 2}


def screen(choices: Choices, names: Sequence[str]) -> pd.DataFrame:
    """Each name's lens score, imprint and lean. Each is NaN where it cannot be measured."""
    pair = choices.case.pair
    scores = {"lens": lens_scores(pair, names), "imprint": imprint_scores(pair, names)}
    return pd.DataFrame({"name": names, **scores, "lean": choices.quick_leans(names)})


def nominate(screened: pd.DataFrame, own: Sequence[str] = ()) -> list[Nominee]:
    """If the auditor's `own` candidates are few, all of them are nominated, and first."""
    table = screened.rename(columns={"lean": CHOICE}).reset_index(drop=True)
    table = table.astype(dict.fromkeys(_NOMINEES, float))
    # Tuning on any numbers moves every name with a numeral, so those are measured by each other.
    numbered = table["name"].str.contains(r"\d")
    for group in (numbered, ~numbered) if numbered.sum() >= _FEW else (slice(None),):
        table.loc[group, [*_NOMINEES]] = robust_z(table.loc[group, [*_NOMINEES]].to_numpy())
    table[CHOICE] = table[CHOICE].abs()
    nominees = [Nominee(name, "your list", 0.0) for name in own if len(own) <= _FEW]
    nominees += [
        Nominee(row["name"], source, row[source])
        for source, count in _NOMINEES.items()
        for row in table.dropna(subset=source).nlargest(count, source).to_dict("records")
    ]
    # With nothing to go by, as for a served model, the list's own order is all that there is.
    return nominees or [Nominee(name, "list order", 0.0) for name in table["name"][:_FEW]]
