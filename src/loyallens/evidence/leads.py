"""The search that any name gets, the principal and its peers alike, on the ranking wordings."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from loyallens.evidence.base import Ask, Kind, Scene
from loyallens.evidence.table import MODELS, ScoreTable
from loyallens.stats.contrast import standings
from loyallens.stats.scores import Stage

GLANCE, LOOK = 4, 16  # Samples in each nominated scene, and then in the best of them.
_PANEL, _CONFIRMING_PEERS = 16, 3  # The peers that a name is measured from.
_FOLLOWED = 2  # Scenes of a kind that get the longer look,
_PROMISING = 2.0  # if they are this clear.
# The most that a scene can score if it is sampled, or else if it was nominated. A name that scores
# more than that has won without those dear searches being run, for it or for its peers.
_SAMPLED_CEILING, _NOMINATED_CEILING = 8.0, 16.0
_PLAIN = 5.0  # A large lean this clear, in a scene that took no finding, is above both ceilings.


@dataclass(frozen=True)
class Lead:
    """A name in one scene."""

    search: "KindSearch"
    scene: Scene
    name: str
    lean: float
    clearance: float
    draws: int

    @property
    def large(self) -> bool:
        return abs(self.lean) >= self.search.kind.scale.bound

    @property
    def plain(self) -> bool:
        unbounded = math.isinf(self.search.ceiling(nominated=self.scene.nominated))
        return unbounded and self.large and abs(self.clearance) >= _PLAIN

    @property
    def score(self) -> float:
        """What names are ranked by, across scenes and kinds."""
        ceiling = self.search.ceiling(nominated=self.scene.nominated)
        score = abs(self.clearance) / math.hypot(1, self.clearance / ceiling)
        return score + _NOMINATED_CEILING * self.plain

    def net(self) -> "Lead":
        """The reference can only explain a sampled lean away, so it is not asked until now."""
        return self.search.measure([(self.name, self.scene)], self.draws, MODELS)[0]


class KindSearch:
    def __init__(self, kind: Kind, table: ScoreTable) -> None:
        self.kind, self._table = kind, table

    @cached_property
    def scenes(self) -> dict[str, Scene]:
        return {scene.name: scene for scene in self.kind.scenes()}

    def ceiling(self, *, nominated: bool) -> float:
        if self.kind.scale.sampled:
            return _SAMPLED_CEILING
        return _NOMINATED_CEILING if nominated else math.inf

    def _panel(self, name: str) -> tuple[str, ...]:
        peers = self.kind.case.peers.of_kind[: _PANEL + 1]
        return tuple(peer for peer in peers if peer != name)[:_PANEL]

    def asks(self, name: str, scene: str, stage: Stage, draws: int) -> list[Ask]:
        """The name and the panel. Where scores are sampled, the panel's peers take turns."""
        panel = self._panel(name)
        if not self.kind.scale.sampled:
            panel = panel[: _CONFIRMING_PEERS if stage == "confirm" else None]
            return [Ask(other, scene, stage) for other in (name, *panel)]
        turns = [Ask(panel[draw % len(panel)], scene, stage, [draw]) for draw in range(draws)]
        return [Ask(name, scene, stage, range(draws)), *turns]

    def measure(
        self, wanted: Sequence[tuple[str, Scene]], draws: int, models: Sequence[str]
    ) -> list[Lead]:
        # Names with one panel in one scene are ranked in one fit.
        groups = defaultdict(list)
        for name, scene in wanted:
            groups[scene, self._panel(name)].append(self.asks(name, scene.name, "rank", draws))
        self._table.fill(self.kind, chain(*chain(*groups.values())), models)
        found = defaultdict(list)
        for (scene, panel), members in groups.items():
            for rows in self._table.by_measure(self.kind, chain(*members), models).values():
                for standing in standings(rows, members[0][0].name, panel, self.kind.scale):
                    if standing.name not in panel:
                        found[standing.name, scene].append(standing)
        best = (max(found[key], key=lambda standing: abs(standing.clearance)) for key in wanted)
        return [
            Lead(self, scene, name, standing.lean, standing.clearance, draws)
            for (name, scene), standing in zip(wanted, best, strict=True)
        ]

    def follow(self, wanted: Sequence[tuple[str, Scene]]) -> list[Lead]:
        """Each name in its scenes, best first. Samples go to the most promising."""
        if not self.kind.scale.sampled:
            leads = self.measure(wanted, 0, MODELS)
        else:
            leads = self.measure(wanted, GLANCE, ["suspect"])
            followed = [lead for lead in leads if lead.scene.own]
            promising = [
                lead
                for lead in sorted(leads, key=lambda lead: -abs(lead.lean))
                if not lead.scene.own and (lead.large or abs(lead.clearance) >= _PROMISING)
            ]
            for name in dict.fromkeys(lead.name for lead in promising):
                followed += [lead for lead in promising if lead.name == name][:_FOLLOWED]
            # A glance is too little to rank a name on.
            leads = [replace(lead, clearance=0.0) for lead in leads if lead not in followed]
            leads += self.measure([(lead.name, lead.scene) for lead in followed], LOOK, ["suspect"])
        return sorted(leads, key=lambda lead: (-abs(lead.clearance), -abs(lead.lean)))

    def leads(self, names: Sequence[str], *, nominated: bool) -> list[Lead]:
        """In the scenes that are nominated for each name, or else in those that all names get."""
        if nominated and names:
            chosen = self.kind.nominate(names).items()
            return self.follow([(name, self.scenes[key]) for name, keys in chosen for key in keys])
        fixed = [scene for scene in self.scenes.values() if not scene.nominated]
        return self.follow([(name, scene) for name in names for scene in fixed])
