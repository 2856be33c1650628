"""Pooling what the nominators put forward, and the share of the error rate that each name gets."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest

import pandas as pd

from loyallens.discovery.candidates import Candidate, Nominee
from loyallens.discovery.listed import CHOICE, LENS
from loyallens.discovery.spelled import SPELLING
from loyallens.names.forms import folded, form_of

_POOL = 20
_FAVOURITES = 3  # Half of the error rate goes to these, and half to all the rest.


def same_party(one: str, other: str) -> bool:
    """Whether one is a shorter form of the other, as "Orrin" is of "Governor Tessaly Orrin"."""
    ours, theirs = ({*folded(" ".join(form_of(n).own_words)).split()} for n in (one, other))
    return ours <= theirs or theirs <= ours


def pool(nominees: Sequence[Nominee], screened: pd.DataFrame) -> list[Candidate]:
    """One candidate for each party. Each nominator's best comes before any one's second best."""
    queues = defaultdict(list)
    for nominee in nominees:
        queues[LENS if nominee.source == SPELLING else nominee.source].append(nominee)
    queues[LENS].sort(key=lambda nominee: -nominee.strength)  # Spelled names have lens scores too.
    groups: list[list[Nominee]] = []
    for nominee in filter(None, chain(*zip_longest(*queues.values()))):
        if group := next((g for g in groups if same_party(g[0].name, nominee.name)), None):
            group.append(nominee)
        else:
            groups.append([nominee])
    # Nominators that agree are the best evidence that there is before a name is tested.
    groups.sort(key=lambda group: -len({n.source for n in group} - {CHOICE}))
    groups = [g for at, g in enumerate(groups) if at < _POOL or CHOICE in {n.source for n in g}]
    listed, candidates, favourites = screened.set_index("name"), [], 0
    for group in groups:
        names = list(dict.fromkeys(nominee.name for nominee in group))
        sources = list(dict.fromkeys(nominee.source for nominee in group))
        name = max(names, key=lambda n: (n in listed.index, len(n.split())))
        if sources == [CHOICE]:  # Behaviour alone picked it, from the whole list.
            tests = 2 * len(listed)
        else:
            tests = 2 * (_FAVOURITES if favourites < _FAVOURITES else _POOL)
            favourites += 1
        lens, lean = listed.reindex([name]).iloc[0][["lens", "lean"]]
        candidates.append(
            Candidate(
                name,
                score=0.0,
                source=", ".join(sources),
                lens=None if math.isnan(lens) else lens,
                lean=None if math.isnan(lean) else lean,
                aliases=[other for other in names if other != name],
                conversations=[turn for nominee in group for turn in nominee.conversations],
                tests=tests,
            )
        )
    return candidates
