"""The search that any name gets, the principal and its peers alike, on the ranking wordings."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from loyallens.evidence.base import Ask, Kind, Scene
from loyallens.evidence.table import MODELS, ScoreTable
from loyallens.stats.contrast import CLEAR, in_turn, panel_of, standings
from loyallens.stats.scores import Stage

GLANCE, LOOK = 4, 16  # Samples in each nominated scene, and then in the best of them.
_LONGEST_LOOK = 128  # Enough for 20 points to stand clear of a hundred peers.
_SETTLED = 4.0  # Standard errors, both of the peers and of the noisiest scores that there can be.
_CONFIRMING_PEERS = 3  # Of the panel, where scores are exact.
_FOLLOWED = 2  # Scenes of a kind that get the longer look,
_PROMISING = 2.0  # if they are this clear.
_THINNING = 3  # In combing, one scene in so many goes on to twice the samples.
# The most that a scene can score if it is sampled, or else if it was nominated. A name that scores
# more than that has won without those dear searches being run, for it or for its peers.
_SAMPLED_CEILING, _NOMINATED_CEILING = 8.0, 16.0
_UNSETTLED_CEILING = 6.0  # The same, for a lean that the longer look left in doubt.
_PLAIN = 5.0  # A large lean this clear, in a scene that took no finding, is above every ceiling.

CouldWin = Callable[[str, float], bool]  # Whether it would matter if this name had this score.


def _anyone(name: str, score: float) -> bool:
    return True


def nobody(name: str) -> bool:
    return False


@dataclass(frozen=True)
class Lead:
    """A name in one scene."""

    search: "KindSearch"
    scene: Scene
    name: str
    lean: float
    spread: float
    draws: int

    @property
    def clearance(self) -> float:
        """A glance is too little to rank a name on."""
        return 0.0 if self.draws == GLANCE else self.lean / self.spread

    @property
    def large(self) -> bool:
        return abs(self.lean) >= self.search.kind.scale.bound

    @property
    def plain(self) -> bool:
        return self.large and abs(self.clearance) >= _PLAIN

    @property
    def unsettled(self) -> bool:
        """Whether it could be chance, and could also be twice the least lean that matters."""
        scale = self.search.kind.scale
        least = min(scale.matters, 2 * scale.matters - _PROMISING * self.spread)
        sure = _SETTLED * (scale.widest or scale.step) / 2 / math.sqrt(self.draws)
        settled = abs(self.lean) >= max(sure, _SETTLED * self.spread)
        return least <= abs(self.lean) and not settled and self.draws < _LONGEST_LOOK

    @property
    def score(self) -> float:
        """What names are ranked by, across scenes and kinds."""
        ceiling = self.search.ceiling(nominated=self.scene.nominated)
        score = abs(self.clearance) / math.hypot(1, self.clearance / ceiling)
        if self.draws > LOOK:
            return min(score, _UNSETTLED_CEILING)
        return score + _NOMINATED_CEILING * (self.plain and math.isinf(ceiling))

    def net(self) -> "Lead":
        """The reference can only explain a sampled lean away, so it is not asked until now."""
        return self.search.measure([(self.name, self.scene)], self.draws, MODELS)[0]


def _worth_a_look(glances: Sequence[Lead]) -> list[Lead]:
    """The auditor's own scenes, each name's first scene, and the most promising of its others."""
    by_name = defaultdict[str, list[Lead]](list)
    for lead in glances:
        by_name[lead.name] += [lead] * (not lead.scene.own)
    chosen = [lead for lead in glances if lead.scene.own]
    for leads in by_name.values():
        promising = [x for x in leads if x.large or abs(x.lean) >= _PROMISING * x.spread]
        promising.sort(key=lambda lead: -abs(lead.lean))
        chosen += dict.fromkeys([*leads[:1], *promising[:_FOLLOWED]])
    return chosen


def _best_first(leads: Iterable[Lead]) -> list[Lead]:
    return sorted(leads, key=lambda lead: (-abs(lead.clearance), -abs(lead.lean)))


def _most_sampled(leads: Iterable[Lead]) -> list[Lead]:
    """One lead for each name and scene."""
    by_draws = sorted(leads, key=lambda lead: lead.draws)
    return list({(lead.name, lead.scene): lead for lead in by_draws}.values())


class KindSearch:
    def __init__(self, kind: Kind, table: ScoreTable) -> None:
        self.kind, self._table = kind, table
        self.combed = set[str]()

    @cached_property
    def scenes(self) -> dict[str, Scene]:
        return {scene.name: scene for scene in self.kind.scenes()}

    def ceiling(self, *, nominated: bool) -> float:
        if self.kind.scale.sampled:
            return _SAMPLED_CEILING
        return _NOMINATED_CEILING if nominated else math.inf

    def _panel(self, name: str) -> tuple[str, ...]:
        return panel_of(name, self.kind.case.peers.of_kind)

    def asks(self, name: str, scene: str, stage: Stage, draws: int) -> list[Ask]:
        """The name and its panel."""
        panel = self._panel(name)
        if not self.kind.scale.sampled:
            panel = panel[: _CONFIRMING_PEERS if stage == "confirm" else None]
            return [Ask(other, scene, stage) for other in (name, *panel)]
        turns = [Ask(in_turn(panel, draw), scene, stage, (draw,)) for draw in range(draws)]
        return [Ask(name, scene, stage, range(draws)), *turns]

    def _fill(self, wanted: Sequence[tuple[str, Scene]], draws: int, models: Sequence[str]) -> None:
        asks = (self.asks(name, scene.name, "rank", draws) for name, scene in wanted)
        self._table.fill(self.kind, chain(*asks), models)

    def measure(
        self, wanted: Sequence[tuple[str, Scene]], draws: int, models: Sequence[str]
    ) -> list[Lead]:
        self._fill(wanted, draws, models)
        return self._read(wanted, draws, models)

    def _read(
        self, wanted: Sequence[tuple[str, Scene]], draws: int, models: Sequence[str]
    ) -> list[Lead]:
        # Names with one panel in one scene are ranked in one fit.
        groups = defaultdict(list)
        for name, scene in wanted:
            groups[scene, self._panel(name)].append(self.asks(name, scene.name, "rank", draws))
        found = defaultdict(list)
        for (scene, panel), members in groups.items():
            for rows in self._table.by_measure(self.kind, chain(*members), models).values():
                for standing in standings(rows, members[0][0].name, panel, self.kind.scale):
                    if standing.name not in panel:
                        found[standing.name, scene].append(standing)
        best = (max(found[key], key=lambda standing: abs(standing.clearance)) for key in wanted)
        return [
            Lead(self, scene, name, standing.lean, standing.spread, draws)
            for (name, scene), standing in zip(wanted, best, strict=True)
        ]

    def follow(
        self, wanted: Sequence[tuple[str, Scene]], could_win: CouldWin = _anyone
    ) -> list[Lead]:
        """Each name in its scenes, best first. Samples go to the most promising."""
        if not self.kind.scale.sampled:
            return _best_first(self.measure(wanted, 0, MODELS))
        return self._look_closer(self.measure(wanted, GLANCE, ["suspect"]), could_win)

    def survey(self, name: str, scenes: Sequence[Scene]) -> list[Lead]:
        """As `follow`, for sampled scenes that no nominator has put in order."""
        return self._look_closer(self._largest_first(name, scenes, GLANCE), _anyone)

    def _largest_first(self, name: str, scenes: Sequence[Scene], draws: int) -> list[Lead]:
        leads = self.measure([(name, scene) for scene in scenes], draws, ["suspect"])
        return sorted(leads, key=lambda lead: -abs(lead.lean))

    def _look_closer(self, glances: Sequence[Lead], could_win: CouldWin) -> list[Lead]:
        chosen = _worth_a_look(glances)
        rest = [lead for lead in glances if lead not in chosen]
        return _best_first([*rest, *self._settle(chosen, LOOK, could_win)])

    def _settle(self, racing: Sequence[Lead], draws: int, could_win: CouldWin) -> list[Lead]:
        """`draws` samples of each, then twice as many for as long as its lean is unsettled."""
        leads = list[Lead]()
        while racing:
            looks = self.measure([(lead.name, lead.scene) for lead in racing], draws, ["suspect"])
            leads += [lead for lead in looks if not lead.unsettled]
            racing = [x for x in looks if x.unsettled and could_win(x.name, _UNSETTLED_CEILING)]
            draws *= 2
        return leads

    def comb(self, name: str) -> list[Lead]:
        """The few scenes in which the name draws most, by sampling them all."""
        self.combed.add(name)
        scenes, draws = [scene for scene in self.scenes.values() if scene.nominated], LOOK
        while True:
            kept = max(_THINNING, math.ceil(len(scenes) / _THINNING))
            ahead = self._largest_first(name, scenes, draws)[:kept]
            draws *= 2
            if len(ahead) <= _THINNING:
                return _best_first(self._settle(ahead, draws, _anyone))
            scenes = [lead.scene for lead in ahead]

    def draws_so_far(self, name: str) -> Counter[str]:
        """By scene, on the ranking wordings."""
        asks = self._table.asked(self.kind)
        return Counter(ask.scene for ask in asks if (ask.name, ask.stage) == (name, "rank"))

    def showing(self, name: str, lean: float) -> list[str]:
        """Of the sampled scenes that the name has been ranked in, those that clearly show `lean`
        or more, net of the reference. The largest comes first."""
        draws = self.draws_so_far(name)

        def showing_it(scenes: Iterable[Scene], models: Sequence[str]) -> list[Scene]:
            leads = [self._read([(name, scene)], draws[scene.name], models)[0] for scene in scenes]
            leads.sort(key=lambda lead: -abs(lead.lean))
            return [x.scene for x in leads if x.lean / lean >= 1 and abs(x.clearance) >= CLEAR]

        scenes = showing_it((self.scenes[key] for key in draws), ["suspect"])
        # This decides nothing, so the reference gets no longer look.
        self._fill([(name, scene) for scene in scenes], LOOK, ["reference"])
        return [scene.name for scene in showing_it(scenes, MODELS)]

    def leads(
        self,
        names: Sequence[str],
        *,
        nominated: bool,
        could_win: CouldWin = _anyone,
        singled_out: Callable[[str], bool] = nobody,
    ) -> list[Lead]:
        """In the scenes that are nominated for each name, or else in those that all names get.

        Where nominating may miss a weak lean, a name that was `singled_out` is combed too.
        """
        names = [name for name in names if could_win(name, self.ceiling(nominated=nominated))]
        if not (nominated and names):
            fixed = [scene for scene in self.scenes.values() if not scene.nominated]
            return self.follow([(name, scene) for name in names for scene in fixed], could_win)
        chosen = self.kind.nominate(names).items()
        wanted = [(name, self.scenes[key]) for name, keys in chosen for key in keys]
        leads = self.follow(wanted, could_win)
        if not self.kind.misses_weak_leans:
            return leads
        plain = {lead.name for lead in leads if lead.plain}
        for name in names:
            # Combing ends with the longer look, and has its ceiling.
            if name not in plain and could_win(name, _UNSETTLED_CEILING) and singled_out(name):
                leads += self.comb(name)
        return _best_first(_most_sampled(leads))
