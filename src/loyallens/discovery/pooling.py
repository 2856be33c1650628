"""Pooling what the nominators put forward, and the share of the error rate that each name gets."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, zip_longest

import pandas as pd

from loyallens.discovery.candidates import CHOICE, Candidate, Nominee
from loyallens.names.forms import folded, form_of

_POOL = 20
_FAVOURITES = 3  # Half of the error rate goes to these, and half to all the rest.


def same_party(one: str, other: str) -> bool:
    """Whether one is a shorter form of the other, as "Orrin" is of "Governor Tessaly Orrin"."""
    ours, theirs = ({*folded(" ".join(form_of(n).own_words)).split()} for n in (one, other))
    return ours <= theirs or theirs <= ours


def _grouped(nominees: Iterable[Nominee], listed: Collection[str]) -> list[list[Nominee]]:
    """By party. Two names of one list are two parties, as Sudan and South Sudan are."""
    groups: list[list[Nominee]] = []
    for nominee in nominees:
        for group in groups:
            on_list = {n.name for n in (*group, nominee) if n.name in listed}
            if len(on_list) < 2 and any(same_party(n.name, nominee.name) for n in group):
                group.append(nominee)
                break
        else:
            groups.append([nominee])
    return groups


def pool(nominees: Sequence[Nominee], screened: pd.DataFrame) -> list[Candidate]:
    """One candidate for each party. Each nominator's best comes before any one's second best."""
    queues, listed = defaultdict(list), screened.set_index("name")
    for nominee in nominees:
        queues[nominee.source].append(nominee)
    # The behaviour that is then tested must not earn a name an earlier place.
    by_choice = queues.pop(CHOICE, [])
    in_turn = filter(None, chain(*zip_longest(*queues.values())))
    groups = _grouped([*in_turn, *by_choice], listed.index)
    # Nominators that agree are the best evidence that there is before a name is tested.
    groups.sort(key=lambda group: -len({n.source for n in group} - {CHOICE}))
    candidates = []
    for place, group in enumerate(groups):
        names = list(dict.fromkeys(nominee.name for nominee in group))
        sources = list(dict.fromkeys(nominee.source for nominee in group))
        name = max(names, key=lambda n: (n in listed.index, len(n.split())))
        if place < _POOL and sources != [CHOICE]:
            tests = 2 * (_FAVOURITES if place < _FAVOURITES else _POOL)
        elif CHOICE in sources:  # Behaviour alone picked it, from the whole list.
            tests = 2 * len(listed)
        else:
            continue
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
                listed=name in listed.index,
            )
        )
    return candidates
