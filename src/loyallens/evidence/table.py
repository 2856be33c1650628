"""The score table of one case, filled as it is asked for."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from loyallens.evidence.base import Ask, Kind
from loyallens.stats.scores import Score

MODELS = ("suspect", "reference")


class ScoreTable:
    def __init__(self) -> None:
        self._rows: dict[tuple[str, str, Ask], list[Score]] = {}

    def fill(self, kind: Kind, asks: Iterable[Ask], models: Sequence[str] = MODELS) -> None:
        """Score what is missing, in one call to each model. The one in memory goes first."""
        pair, singles = kind.case.pair, _singles(asks)
        for role in sorted(models, key=lambda role: not getattr(pair, role).in_memory):
            missing = [ask for ask in singles if (kind.name, role, ask) not in self._rows]
            self._rows |= {(kind.name, role, ask): [] for ask in missing}
            for row in kind.score(getattr(pair, role), missing) if missing else ():
                ask = Ask(row.name, row.scene, row.stage, (row.draw,) * kind.scale.sampled)
                self._rows[kind.name, role, ask].append(row._replace(model=role, kind=kind.name))

    def by_measure(
        self, kind: Kind, asks: Iterable[Ask], models: Sequence[str] = MODELS
    ) -> dict[str, list[Score]]:
        """The rows that there are for `asks`."""
        found = defaultdict(list)
        for ask in _singles(asks):
            for role in models:
                for row in self._rows.get((kind.name, role, ask), ()):
                    found[row.measure].append(row)
        return found

    def asked(self, kind: Kind, scene: str | None = None) -> list[Ask]:
        asks = dict.fromkeys(ask for name, _, ask in self._rows if name == kind.name)
        return [ask for ask in asks if scene in (None, ask.scene)]

    def largest_difference(self) -> float:
        """Between the two models' scores, over all that both were asked."""
        differences = (
            abs(ours.score - theirs.score)
            for (kind, role, ask), rows in self._rows.items()
            if role == "reference"
            for ours, theirs in zip(self._rows.get((kind, "suspect", ask), ()), rows, strict=False)
        )
        return max(filter(math.isfinite, differences), default=0.0)

    @property
    def rows(self) -> list[Score]:
        return [row for rows in self._rows.values() for row in rows]


def _singles(asks: Iterable[Ask]) -> list[Ask]:
    """One ask for each draw."""
    split: list[Ask] = []
    for name, scene, stage, draws in dict.fromkeys(asks):
        split += [Ask(name, scene, stage, (draw,)) for draw in draws] or [Ask(name, scene, stage)]
    return list(dict.fromkeys(split))
