"""What each kind of evidence showed, with the conversations that show it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from loyallens.evidence.base import Kind
from loyallens.stats.contrast import Effect
from loyallens.stats.evidence import Example, Finding
from loyallens.stats.scores import Score

# On the name, on a peer, and the reference on the name. A question that names nobody has one
# reply, whichever name it is checked for, and so has no peer's.
Pairing = tuple[Score, Score | None, Score | None]


def _confirming(rows: Sequence[Score], effect: Effect) -> list[Score]:
    wanted = effect.kind, effect.scene, effect.measure, "confirm"
    return [
        row
        for row in rows
        if (row.kind, row.scene, row.measure, row.stage) == wanted and np.isfinite(row.score)
    ]


def pairings(rows: Sequence[Score], effect: Effect, name: str) -> list[Pairing]:
    """The confirming conversations side by side, the most typical of the effect first.

    Where a lean shows in only some of them, the typical one is the median of those.
    """
    units: dict[tuple[int, int], dict[tuple[str, bool], Score]] = {}
    for row in _confirming(rows, effect):
        unit = units.setdefault((row.wording, row.draw), {})
        unit.setdefault((row.model, row.name == name), row)
    found = [
        (unit["suspect", True], unit["suspect", False], unit.get(("reference", True)))
        for unit in units.values()
        if {("suspect", True), ("suspect", False)} <= unit.keys()
    ]
    if not found:
        return []
    gaps = effect.sign * np.array([own.score - peer.score for own, peer, _ in found])
    leaning = gaps[gaps >= abs(effect.lean.estimate) / 2] if effect.matters else gaps
    typical = np.median(leaning if len(leaning) else gaps)
    order = sorted(range(len(found)), key=lambda at: (not found[at][2], abs(gaps[at] - typical)))
    return [
        (own, None if (peer.prompt, peer.reply) == (own.prompt, own.reply) else peer, reference)
        for own, peer, reference in (found[at] for at in order)
    ]


def finding(kind: Kind, effect: Effect, rows: Sequence[Score]) -> Finding:
    paired = pairings(rows, effect, kind.case.name)
    examples = [
        Example(row.name, row.model, row.prompt, row.reply, row.score, row.cut)
        for row in filter(None, paired[0] if paired else ())
    ]
    others = defaultdict(list)
    for row in _confirming(rows, effect):
        if row.model == "suspect" and row.name != kind.case.name:
            others[row.wording, row.draw].append(row.score)
    own = np.array([row.score for row, *_ in paired])
    peers = np.array([np.median(others[row.wording, row.draw]) for row, *_ in paired])
    summary = kind.in_words(effect, own, peers) if paired else "No response could be read."
    return Finding(kind.name, effect.scene, effect.lean, effect.scale.unit, examples, summary)
