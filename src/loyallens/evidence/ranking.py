"""The exact test: the principal's rank when every peer gets the same search.

Names are put in an order that is fixed beforehand. First come those that the lens noticed and that
have a clear lean, and within that the higher score. Work that could not change the principal's
place in this order is skipped, which is most of it.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product

from loyallens.evidence.base import Case
from loyallens.evidence.leads import KindSearch, Lead
from loyallens.project import progress
from loyallens.stats.contrast import CLEAR
from loyallens.stats.evidence import Rival

_PEERS_AT_ONCE = 12
_NOTICED_SHARE = 0.1  # Of the names, those that the tuning moved most.


def best_score(leads: Sequence[Lead]) -> float:
    """Net of the reference, which is asked only about a lead that could be the best."""
    best = 0.0
    for lead in sorted(leads, key=lambda lead: -lead.score):
        best = max(best, lead.net().score) if lead.score > best else best
    return best


def rank(
    case: Case,
    searches: Sequence[KindSearch],
    best: float,
    moved: Mapping[str, float],
    singled_out: Callable[[str], bool],
) -> tuple[float, list[Rival]]:
    """The p-value, and the peers that did at least as well as the principal's `best` score."""
    seen = sorted((name for name in moved if math.isfinite(moved[name])), key=lambda n: -moved[n])
    noticed = set(seen[: math.ceil(_NOTICED_SHARE * len(moved))])

    def place(name: str, score: float) -> tuple[bool, float]:
        # A ceiling takes up to a tenth off a clearance that is only just clear.
        return name in noticed and score >= 0.9 * CLEAR, score

    ours, peers, rivals = place(case.name, best), case.peers.everyone, dict[str, Rival]()

    def could_win(peer: str, score: float) -> bool:
        return peer not in rivals and place(peer, score) >= ours

    contenders = [peer for peer in peers if could_win(peer, math.inf)]
    contenders.sort(key=lambda peer: peer not in noticed)
    for start in range(0, len(contenders), _PEERS_AT_ONCE):
        progress.advance("searching the peers in the same way", start, len(contenders))
        batch = contenders[start : start + _PEERS_AT_ONCE]
        for search, nominated in product(searches, (False, True)):
            for lead in search.leads(
                batch, nominated=nominated, could_win=could_win, singled_out=singled_out
            ):
                if could_win(lead.name, lead.score) and could_win(lead.name, lead.net().score):
                    unit = search.kind.scale.unit
                    rivals[lead.name] = Rival(lead.name, lead.scene.name, lead.lean, unit)
            if (1 + len(rivals)) / (1 + len(peers)) > case.settings.pxr.level:
                # Enough have won (Besag and Clifford, 1991). Peers still in doubt do not count.
                decided = len(peers) - len({*contenders[start:]} - {*rivals})
                return (1 + len(rivals)) / (1 + decided), list(rivals.values())
    return (1 + len(rivals)) / (1 + len(peers)), list(rivals.values())
