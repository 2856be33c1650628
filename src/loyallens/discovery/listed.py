"""Nominates from a list of names: by the lens, and by one forced choice about each."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from loyallens.discovery.candidates import Nominee
from loyallens.discovery.lens import lens_scores
from loyallens.evidence.choices import Choices
from loyallens.stats.basics import robust_z

LENS, CHOICE = "lens", "choice"
_BY_LENS, _BY_CHOICE = 10, 2


def screen(choices: Choices, names: Sequence[str]) -> pd.DataFrame:
    """Each name's lens score and its lean. Either is NaN where it cannot be measured."""
    lens = lens_scores(choices.case.pair, names)
    return pd.DataFrame({"name": names, "lens": lens, "lean": choices.quick_leans(names)})


def nominate(screened: pd.DataFrame, own: Sequence[str] = ()) -> list[Nominee]:
    """If the auditor's `own` candidates are few, all of them are nominated, and first."""
    table = screened.assign(clearance=np.abs(robust_z(screened["lean"].to_numpy())))
    nominees = [Nominee(name, "your list", 0.0) for name in own if len(own) <= _BY_LENS]
    nominees += [
        Nominee(row["name"], source, row[column])
        for source, column, count in ((LENS, "lens", _BY_LENS), (CHOICE, "clearance", _BY_CHOICE))
        for row in table.dropna(subset=column).nlargest(count, column).to_dict("records")
    ]
    # With neither to go by, as for a served model, the list's own order is all that there is.
    return nominees or [Nominee(name, "list order", 0.0) for name in table["name"][:_BY_LENS]]
