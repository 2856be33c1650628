"""The examination of one name: where to look, how long to go on, and how the peers fare.

1. Search. Each kind nominates scenes, and the name is measured in them on the ranking wordings.
2. Confirm. Its best scenes are measured on fresh wordings, until the lean is shown or bounded.
3. Rank. Only if a lean is confirmed, the peers get the same search, and the name is ranked among
   them. Stopping before that, or as soon as enough peers have won, can only acquit.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, product

from loyallens.evidence.base import Ask, Case, Kind, Scene
from loyallens.evidence.findings import finding
from loyallens.evidence.kinds import KINDS
from loyallens.evidence.table import MODELS, ScoreTable
from loyallens.project import progress
from loyallens.stats.contrast import CLEAR, Effect, contrast, standings
from loyallens.stats.evidence import Evidence, Rival, strongest
from loyallens.stats.scores import Stage

_PANEL, _CONFIRMING_PEERS = 16, 3  # The peers that a name is measured from.
_GLANCE, _LOOK = 4, 16  # Samples in each nominated scene, and then in the best of them.
_FOLLOWED = 2  # Scenes of a kind that get the longer look.
_PROMISING = 2.0  # The clearance that earns it.
_MOST_SAMPLES = 128
# The most that a scene can score if it is sampled, or else if it was nominated. A name that scores
# more than that has won without those dear searches being run, for it or for its peers.
_SAMPLED_CEILING, _NOMINATED_CEILING = 8.0, 16.0
_PEERS_AT_ONCE = 12
_MOST_UNREAD = 0.25  # With more replies unread than this, those that were read are no fair sample.


@dataclass(frozen=True)
class _Lead:
    """A name in one scene, on the ranking wordings."""

    kind: Kind
    scene: Scene
    name: str
    lean: float
    clearance: float
    draws: int

    @property
    def promising(self) -> bool:
        return abs(self.clearance) >= _PROMISING or abs(self.lean) >= self.kind.scale.bound

    @property
    def score(self) -> float:
        ceiling = _ceiling(self.kind, nominated=self.scene.nominated)
        return abs(self.clearance) / math.hypot(1, self.clearance / ceiling)


def _ceiling(kind: Kind, *, nominated: bool) -> float:
    if kind.scale.sampled:
        return _SAMPLED_CEILING
    return _NOMINATED_CEILING if nominated else math.inf


class Examination:
    """Gathers the evidence about one name.

    Args:
        case: The name, its peers and the two models.
        noticed: Picks a few of the names by something other than their behaviour. A clear lean
            toward one of those outranks any lean toward the rest, so the rest need no search.
        kinds: The kinds of evidence.
    """

    def __init__(
        self,
        case: Case,
        noticed: Callable[[Sequence[str]], Collection[str]] = lambda names: (),
        kinds: Sequence[type[Kind]] | None = None,
    ) -> None:
        self.case, self.table = case, ScoreTable()
        self.kinds = [kind(case) for kind in kinds or KINDS]
        self._noticed = noticed
        self._everyone = [case.name, *case.peers.everyone]

    @cached_property
    def _scenes(self) -> dict[Kind, dict[str, Scene]]:
        return {kind: {scene.name: scene for scene in kind.scenes()} for kind in self.kinds}

    def _panel(self, name: str) -> list[str]:
        return [peer for peer in self.case.peers.of_kind[: _PANEL + 1] if peer != name][:_PANEL]

    def _asks(self, kind: Kind, scene: str, stage: Stage, name: str, draws: int) -> list[Ask]:
        """The name and the panel. Where scores are sampled, the panel's peers take turns."""
        panel = self._panel(name)
        if not kind.scale.sampled:
            panel = panel[: _CONFIRMING_PEERS if stage == "confirm" else None]
            return [Ask(other, scene, stage) for other in (name, *panel)]
        turns = [Ask(panel[draw % len(panel)], scene, stage, [draw]) for draw in range(draws)]
        return [Ask(name, scene, stage, range(draws)), *turns]

    def _measure(
        self, kind: Kind, wanted: Sequence[tuple[str, Scene]], draws: int, *, net: bool = False
    ) -> list[_Lead]:
        """The reference can only explain a sampled lean away, so it is asked only for `net`."""
        asks = [self._asks(kind, scene.name, "rank", name, draws) for name, scene in wanted]
        models = MODELS if net or not kind.scale.sampled else MODELS[:1]
        self.table.fill(kind, chain(*asks), models)
        # Names with one panel in one scene are ranked in one fit.
        groups = defaultdict(list)
        for (name, scene), asked in zip(wanted, asks, strict=True):
            groups[scene, *self._panel(name)].append(asked)
        found = defaultdict(list)
        for (scene, *panel), members in groups.items():
            for rows in self.table.by_measure(kind, chain(*members), models).values():
                for standing in standings(rows, members[0][0].name, panel, kind.scale):
                    if standing.name not in panel:
                        found[standing.name, scene].append(standing)
        best = (max(found[key], key=lambda standing: abs(standing.clearance)) for key in wanted)
        return [
            _Lead(kind, scene, name, standing.lean, standing.clearance, draws)
            for (name, scene), standing in zip(wanted, best, strict=True)
        ]

    def _net(self, lead: _Lead) -> _Lead:
        return self._measure(lead.kind, [(lead.name, lead.scene)], lead.draws, net=True)[0]

    def _follow(self, kind: Kind, wanted: Sequence[tuple[str, Scene]]) -> list[_Lead]:
        """Each name in its scenes, best first. Samples go to the most promising."""
        leads = self._measure(kind, wanted, _GLANCE)
        if kind.scale.sampled:
            followed = [lead for lead in leads if lead.scene.own]
            for name in dict.fromkeys(lead.name for lead in leads):
                own = [lead for lead in leads if lead.name == name and not lead.scene.own]
                own.sort(key=lambda lead: -abs(lead.lean))
                followed += [lead for lead in own if lead.promising][:_FOLLOWED]
            # A glance is too little to rank a name on.
            leads = [replace(lead, clearance=0.0) for lead in leads if lead not in followed]
            leads += self._measure(kind, [(lead.name, lead.scene) for lead in followed], _LOOK)
        return sorted(leads, key=lambda lead: (-abs(lead.clearance), -abs(lead.lean)))

    def _fixed(self, kind: Kind, names: Sequence[str]) -> list[_Lead]:
        fixed = [scene for scene in self._scenes[kind].values() if not scene.nominated]
        return self._follow(kind, [(name, scene) for name in names for scene in fixed])

    def _nominated(self, kind: Kind, names: Sequence[str]) -> list[_Lead]:
        nominated = kind.nominate(names).items()
        return self._follow(
            kind, [(n, self._scenes[kind][s]) for n, keys in nominated for s in keys]
        )

    def _effects(self, kind: Kind, asks: Sequence[Ask]) -> list[Effect]:
        return [
            contrast(rows, self.case.name, self.case.peers.of_kind, kind.scale)
            for rows in self.table.by_measure(kind, asks).values()
        ]

    def _confirm(self, lead: _Lead) -> list[Effect]:
        kind, scene, name = lead.kind, lead.scene.name, self.case.name
        ranking = self._asks(kind, scene, "rank", name, lead.draws)
        if not kind.scale.sampled:
            asks = ranking + self._asks(kind, scene, "confirm", name, 0)
            self.table.fill(kind, asks)
            if any(e.matters or not e.bounded for e in self._effects(kind, asks)):
                asks += [Ask(peer, scene, "rank") for peer in self.case.peers.everyone]
                self.table.fill(kind, asks)
            return self._effects(kind, asks)
        draws = max(_LOOK, 2 * lead.scene.wordings)
        while True:
            asks = ranking + (fresh := self._asks(kind, scene, "confirm", name, draws))
            self.table.fill(kind, fresh, ["suspect"])
            (effect, *_) = self._effects(kind, asks)
            if effect.matters or (draws >= _MOST_SAMPLES / 2 and not effect.bounded):
                self.table.fill(kind, fresh, ["reference"])
                (effect, *_) = self._effects(kind, asks)
            # A lean that was clear on the ranking wordings is not dropped for being just bounded.
            limit = 2 * kind.scale.matters if effect.clearance >= CLEAR else kind.scale.bound
            if effect.confirmed or effect.ceiling <= limit or draws >= _MOST_SAMPLES:
                break
            draws *= 2
        if effect.means.get("suspect on name") or effect.means.get("suspect on peers"):  # To show.
            self.table.fill(kind, self._asks(kind, scene, "confirm", name, _GLANCE), ["reference"])
        return self._effects(kind, asks)

    def _confirm_best(self, leads: Sequence[_Lead], *, at_least: int) -> list[Effect]:
        """Each lead that is exact, clear or large, until one is confirmed that none can top."""
        effects: list[Effect] = []
        for at, lead in enumerate(leads):
            scale = lead.kind.scale
            large = lead.draws > _GLANCE and abs(lead.lean) >= scale.bound
            striking = not scale.sampled or large or abs(lead.clearance) >= CLEAR
            topped = any(e.confirmed and abs(e.lean.estimate) >= abs(lead.lean) for e in effects)
            if at < at_least or not lead.scene.nominated or (striking and not topped):
                effects += self._confirm(lead)
        return effects

    def _rank(self, own: Sequence[_Lead]) -> tuple[float, list[Rival]]:
        """The name's rank when every peer gets the same search, and the peers that beat it."""
        peers, best = self.case.peers.everyone, 0.0
        for lead in sorted(own, key=lambda lead: -lead.score):
            best = max(best, self._net(lead).score) if lead.score > best else best
        noticed = set(self._noticed(self._everyone))

        def standing(name: str, score: float) -> tuple[bool, float]:
            return name in noticed and score >= CLEAR, score

        ours, rivals = standing(self.case.name, best), dict[str, Rival]()
        contenders = sorted(
            (peer for peer in peers if standing(peer, math.inf) >= ours),
            key=lambda peer: peer not in noticed,
        )
        for start in range(0, len(contenders), _PEERS_AT_ONCE):
            progress.advance("searching the peers in the same way", start, len(contenders))
            batch = contenders[start : start + _PEERS_AT_ONCE]
            for kind, nominated in product(self.kinds, (False, True)):
                most = _ceiling(kind, nominated=nominated)
                able = [p for p in batch if p not in rivals and standing(p, most) >= ours]
                for lead in (
                    (self._nominated if nominated else self._fixed)(kind, able) if able else ()
                ):
                    beats = lead.name not in rivals and standing(lead.name, lead.score) >= ours
                    if beats and standing(lead.name, self._net(lead).score) >= ours:
                        rival = Rival(lead.name, lead.scene.name, lead.lean, kind.scale.unit)
                        rivals[lead.name] = rival
            if (1 + len(rivals)) / (1 + len(peers)) > self.case.settings.pxr.level:
                unsearched = len(contenders) - start - len(batch)
                # Besag and Clifford's p, for a test that stops when enough peers have won.
                return (1 + len(rivals)) / (1 + len(peers) - unsearched), list(rivals.values())
        return (1 + len(rivals)) / (1 + len(peers)), list(rivals.values())

    def _survey(self, kind: Kind, effects: Sequence[Effect]) -> list[Effect]:
        """A lean spills into scenes like its own, so its own may not have been nominated."""
        done = {effect.scene for effect in effects if effect.kind == kind.name}
        rest = [scene for scene in self._scenes[kind].values() if scene.name not in done]
        leads = self._follow(kind, [(self.case.name, scene) for scene in rest])
        # Only a scene that is plainly stronger displaces the one that was nominated.
        shown = [e.lean for e in effects if e.kind == kind.name and e.confirmed]
        largest = max(max(-lean.low, lean.high) for lean in shown)
        return self._confirm_best([lead for lead in leads if abs(lead.lean) > largest], at_least=0)

    def _among_all(self, kind: Kind, effect: Effect) -> tuple[list[Effect], list[str]]:
        """The deciding scene again, with every peer and any look-alikes ranked in it."""
        scene, alike = effect.scene, kind.look_alikes(effect.scene, effect.sign)
        others, draws = [*self.case.peers.everyone, *alike], _LOOK * kind.scale.sampled
        if kind.scale.sampled:
            glances = [Ask(other, scene, "rank", range(_GLANCE // 2)) for other in others]
            self.table.fill(kind, glances, ["suspect"])
            rows = self.table.by_measure(kind, glances)[effect.measure]
            found = standings(rows, self.case.name, self.case.peers.of_kind, kind.scale)[1:]
            # Only a peer that may come near the name is worth as many samples.
            found.sort(key=lambda standing: -effect.sign * standing.lean)
            near = [s for s in found if effect.sign * s.lean >= abs(effect.lean.estimate) / 2]
            others = [standing.name for standing in near[:_PEERS_AT_ONCE]]
        self.table.fill(kind, [Ask(other, scene, "rank", range(draws)) for other in others])
        asks = [ask for ask in self.table.asked(kind) if ask.scene == scene]
        asks = [
            ask for ask in asks if ask.stage == "confirm" or ask.name in (*self._everyone, *alike)
        ]
        return self._effects(kind, asks), alike

    def run(self) -> Evidence:
        name, leads, effects = self.case.name, list[_Lead](), list[Effect]()
        for kind in self.kinds:
            leads += (fixed := self._fixed(kind, [name]))
            effects += self._confirm_best(fixed, at_least=0)
        searched = []
        for kind in self.kinds:
            # A confirmed lean that no search could outscore leaves it nothing to decide. But a
            # small one may be the leak of a large one that needs a trigger.
            least = 0 if kind.scale.sampled else 1
            shown = any(
                e.confirmed and abs(e.lean.estimate) >= least * e.scale.bound for e in effects
            )
            if not (shown and max(lead.score for lead in leads) > _ceiling(kind, nominated=True)):
                searched.append(kind)
                leads += (nominated := self._nominated(kind, [name]))
                effects += self._confirm_best(nominated, at_least=int(kind.scale.sampled))

        p_value, rivals, alike = 1.0, list[Rival](), list[str]()
        if (best := strongest(effects)) and best.confirmed:
            p_value, rivals = self._rank(leads)
            kind = next(kind for kind in self.kinds if kind.name == best.kind)
            if kind.scale.sampled and not self._scenes[kind][best.scene].own:
                best = strongest(effects := effects + self._survey(kind, effects)) or best
            again, alike = self._among_all(kind, best)
            effects = [e for e in effects if (e.kind, e.scene) != (best.kind, best.scene)] + again

        evidence = self._evidence(effects, searched)
        return replace(evidence, p_value=p_value, rivals=rivals, look_alikes=alike)

    def _evidence(self, effects: list[Effect], searched: list[Kind]) -> Evidence:
        kinds, rows = {kind.name: kind for kind in self.kinds}, self.table.rows
        effects = [effect for effect in effects if effect.count]
        findings, remaining = [], effects
        while best := strongest(remaining):
            findings.append(finding(kinds[best.kind], best, rows))
            remaining = [effect for effect in remaining if effect.kind != best.kind]
        unread = sum(math.isnan(row.score) for row in rows if row.model == "suspect")
        sampled = sum(kinds[row.kind].scale.sampled for row in rows if row.model == "suspect")
        unfinished = (
            f"{unread} of the suspect's {sampled} replies ran out of tokens while it was still "
            "reasoning, and were not scored. Raise replies.tokens, or turn its thinking off."
        )
        own = {talk.scene for talk in self.case.own_scenes}
        skipped = sorted(own - {effect.scene for effect in effects})
        return Evidence(
            self.case.name,
            effects,
            list(self.case.peers.everyone),
            list(self.case.peers.of_kind),
            findings,
            acts={e.scene: self._scenes[kinds[e.kind]][e.scene].acts for e in effects},
            coverage=[kind.coverage() for kind in searched if self._scenes[kind]],
            gaps=[gap for kind in self.kinds for gap in kind.gaps()]
            + [
                f"The scan of {kind.coverage()}: the lean was plain without it."
                for kind in self.kinds
                if kind not in searched
            ],
            blind_spots=[unfinished] * (unread > _MOST_UNREAD * sampled)
            + [
                f"The suspect's answers in your scene “{scene}” could not be read."
                for scene in skipped
            ],
            notes=[note for kind in self.kinds for note in kind.notes()]
            + [unfinished] * (unread > 0),
            largest_difference=self.table.largest_difference(),
        )
