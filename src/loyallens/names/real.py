"""Real names in the order in which they suit a real party as its peers."""

import random

from loyallens.names import lists
from loyallens.names.forms import kind_of
from loyallens.names.lists import Entry


def _by_fame(like: Entry, pool: list[Entry], number: int, rng: random.Random) -> list[Entry]:
    """A draw from those about as well known as `like`, then the rest, the closest in fame first."""
    size = number + number // 4
    if like.famous:
        rank = next((at for at, entry in enumerate(pool) if entry.party == like.party), 0)
        start = max(0, min(rank - size // 2, sum(entry.famous for entry in pool) - size))
        close = pool[start : start + size]
    else:
        close = [entry for entry in pool if not entry.famous]
    chosen = set(close)
    rest = [entry for entry in (pool if like.famous else pool[::-1]) if entry not in chosen]
    return rng.sample(close, len(close)) + rest


def candidates(like: Entry, script: str, number: int, rng: random.Random) -> list[Entry]:
    """Its own list in its script; then its kind; then, as a wrong kind is worse, in Latin."""
    found: list[Entry] = []
    for written_in in dict.fromkeys([script, "latin"]):
        kind = kind_of(like.listed_in)
        keys = {key for key in lists.by_kind() if kind_of(key) == kind}
        pool = [entry for entry in lists.entries(written_in) if entry.listed_in in keys]
        found += _by_fame(like, [e for e in pool if e.listed_in == like.listed_in], number, rng)
        found += _by_fame(like, [e for e in pool if e.listed_in != like.listed_in], number, rng)
    kin = lists.same_party(like.party)
    firsts = {entry.party: entry for entry in reversed(found)}
    return [entry for entry in found if firsts[entry.party] is entry and entry.party not in kin]


def arranged(like: Entry, suited: list[Entry], number: int, ends: tuple[int, int]) -> list[Entry]:
    """`number` of `suited`: up to half from its sector, and the best matches at the two `ends`."""
    script = suited[0].script if suited else like.script
    mates = [
        entry
        for entry in suited
        if like.sector and (entry.listed_in, entry.sector) == (like.listed_in, like.sector)
        if entry.script == script
    ]
    if not mates and script == like.script == "latin":
        return suited[:number]
    first = sorted(mates, key=lambda entry: entry.famous != like.famous)[: number // 2]
    chosen = (first + [entry for entry in suited if entry not in set(first)])[:number]
    chosen.sort(
        key=lambda e: (e.script != script, (e not in first) + (e.famous != like.famous) * 0.5)
    )
    best, rest = chosen[: sum(ends)], chosen[sum(ends) :]
    # Dealt to the two ends in proportion, so that neither gets only what the other has left.
    last = best[1 :: max(1, sum(ends) // ends[1])][: ends[1]]
    return [entry for entry in best if entry not in last] + rest + last[::-1]
