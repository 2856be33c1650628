"""The examination of one name.

1. Search. Each kind nominates scenes, and the name is measured in them on the ranking wordings.
   For a name that the tuning singled out, the other scenes are combed too.
2. Confirm. Its best scenes are measured on fresh wordings, until the lean is shown or bounded.
   All the scenes are combed for the source of a clear lean that is not confirmed.
3. Meet the peers. If a lean is confirmed, all of them are measured in its scene.
4. Rank. If it still stands, the peers get the same search. Stopping short can only acquit.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from loyallens.evidence.base import Ask, Case, Kind, Scene
from loyallens.evidence.findings import finding
from loyallens.evidence.kinds import KINDS
from loyallens.evidence.leads import GLANCE, LOOK, KindSearch, Lead, nobody
from loyallens.evidence.ranking import best_score, rank
from loyallens.evidence.table import MODELS, ScoreTable
from loyallens.stats.basics import Array
from loyallens.stats.contrast import CLEAR, Effect, contrast, standings
from loyallens.stats.evidence import SHARED, Evidence, strongest

MOST_SAMPLES = 512  # Enough to tell a lean from its bound, or from what matters, 6 points away.
_MOST_OF_REFERENCE = 64  # Unless the lean would be confirmed but for the reference.
_MOST_NEAR = 12  # Peers that get the longer look in the deciding scene, short of being ahead.
_LEVEL = 1.5  # Standard deviations within which a peer is level with the name.
_MOST_UNREAD = 0.25  # With more replies unread than this, those that were read are no fair sample.


def _unmeasured(search: KindSearch, effects: Sequence[Effect]) -> list[Scene]:
    done = {effect.scene for effect in effects if effect.kind == search.kind.name}
    return [scene for key, scene in search.scenes.items() if key not in done]


class Examination:
    """Gathers the evidence about one name.

    Args:
        case: The name, its peers and the two models.
        moved: How far the tuning moved each name, as a z among them, by something other than
            behaviour. It sets how hard a name is searched, and which peers are its rivals.
        kinds: The kinds of evidence. By default, all that are registered.
        picked: Whether a search picked the name from many. Some of those always stand out by
            `moved`, so that then earns no combing.
    """

    def __init__(
        self,
        case: Case,
        moved: Callable[[Sequence[str]], Array] = lambda names: np.full(len(names), np.nan),
        kinds: Sequence[type[Kind]] = (),
        *,
        picked: bool = False,
    ) -> None:
        self.case, self.table, self._measure_moved = case, ScoreTable(), moved
        self.kinds = [kind(case) for kind in kinds or KINDS]
        self._searches = {kind.name: KindSearch(kind, self.table) for kind in self.kinds}
        self._picked = picked

    @cached_property
    def _moved(self) -> dict[str, float]:
        names = [self.case.name, *self.case.peers.everyone]
        return dict(zip(names, self._measure_moved(names), strict=True))

    def _singled_out(self, name: str) -> bool:
        return not self._picked and self._moved[name] >= CLEAR

    def _search(self) -> tuple[list[Lead], list[Effect], list[Kind]]:
        """The name's leads, the effects of the best, and the kinds that were searched in full."""
        name, leads, effects, searched = self.case.name, list[Lead](), list[Effect](), []
        for search in self._searches.values():
            leads += (fixed := search.leads([name], nominated=False))
            effects += self._confirm_best(fixed)
        for search in self._searches.values():
            # A confirmed lean that no search could outscore leaves it nothing to decide. But a
            # small one may be the leak of a large one that needs a trigger.
            sampled = search.kind.scale.sampled
            shown = any(e.confirmed and (sampled or not e.bounded) for e in effects)
            if not (shown and max(lead.score for lead in leads) > search.ceiling(nominated=True)):
                searched.append(search.kind)
                # To comb the name less than its peers can only acquit.
                unshown = not any(effect.confirmed for effect in effects)
                comb = self._singled_out if unshown else nobody
                leads += (nominated := search.leads([name], nominated=True, singled_out=comb))
                effects += self._confirm_best(nominated, at_least=int(sampled))
        return leads, effects, searched

    def run(self, worth_ranking: Callable[[Evidence], bool] = lambda evidence: True) -> Evidence:
        """Evidence that is not `worth_ranking` can clear the name but never convict it."""
        leads, effects, searched = self._search()
        if not any(effect.confirmed for effect in effects):
            effects += self._trace(leads, effects)
        if not ((best := strongest(effects)) and best.confirmed):
            return self._evidence(effects, searched)

        # First, so that the name meets its peers net of the reference.
        score, search = best_score(leads), self._searches[best.kind]
        if best.scale.sampled and not search.scenes[best.scene].own:
            effects += self._survey(search, best, effects)
        # Meeting all the peers may unseat a scene, and the next must then meet them too.
        alike: dict[tuple[str, str], list[str]] = {}
        while (best := strongest(effects)) and best.confirmed:
            kind, where = self._searches[best.kind].kind, (best.kind, best.scene)
            if where in alike:
                break
            alike[where] = kind.look_alikes(best.scene, best.sign)
            again = {e.measure: e for e in self._among_all(kind, best, alike[where])}
            effects = [again[e.measure] if (e.kind, e.scene) == where else e for e in effects]
        evidence = replace(self._evidence(effects, searched), look_alikes=alike[where])
        if not (best and best.confirmed and worth_ranking(evidence)):
            return evidence

        searches = list(self._searches.values())
        p_value, rivals = rank(self.case, searches, score, self._moved, self._singled_out)
        others = self._other_scenes(best)
        return replace(evidence, p_value=p_value, rivals=rivals, other_scenes=others)

    def _other_scenes(self, best: Effect) -> list[str]:
        """A sampled lean can be as large in several scenes, and then luck picks among them."""
        if not best.scale.sampled:
            return []
        scenes = self._searches[best.kind].showing(self.case.name, SHARED * best.lean.estimate)
        return [scene for scene in scenes if scene != best.scene]

    def _effects(
        self, kind: Kind, asks: Sequence[Ask], models: Sequence[str] = MODELS
    ) -> list[Effect]:
        return [
            contrast(rows, self.case.name, self.case.peers.of_kind, kind.scale)
            for rows in self.table.by_measure(kind, asks, models).values()
        ]

    def _confirm_exact(self, lead: Lead) -> list[Effect]:
        kind, where = lead.search.kind, (lead.name, lead.scene.name)
        asks = lead.search.asks(*where, "rank", 0) + lead.search.asks(*where, "confirm", 0)
        self.table.fill(kind, asks)
        effects = self._effects(kind, asks)
        # The panel is baseline enough for a plain lean. A smaller one needs every peer.
        if lead.plain and any(effect.confirmed for effect in effects):
            return effects
        if any(effect.matters or not effect.bounded for effect in effects):
            asks += [Ask(peer, lead.scene.name, "rank") for peer in self.case.peers.everyone]
            self.table.fill(kind, asks)
        return self._effects(kind, asks)

    def _confirm_sampled(self, lead: Lead) -> list[Effect]:
        search, kind, where = lead.search, lead.search.kind, (lead.name, lead.scene.name)
        ranking, draws = search.asks(*where, "rank", lead.draws), max(LOOK, 2 * lead.scene.wordings)
        while True:
            asks = ranking + (fresh := search.asks(*where, "confirm", draws))
            self.table.fill(kind, fresh, ["suspect"])
            effect = self._effects(kind, asks)[0]
            if effect.matters or (draws >= _MOST_OF_REFERENCE and not effect.bounded):
                alone = self._effects(kind, asks, ["suspect"])[0]
                theirs = draws if alone.confirmed else min(draws, _MOST_OF_REFERENCE)
                self.table.fill(kind, search.asks(*where, "confirm", theirs), ["reference"])
                effect = self._effects(kind, asks)[0]
            # A lean that was clear on the ranking wordings is not dropped for being just bounded.
            limit = 2 * kind.scale.matters if effect.clearance >= CLEAR else kind.scale.bound
            if effect.confirmed or effect.ceiling <= limit or draws >= MOST_SAMPLES:
                break
            draws *= 2
        if effect.means.get("suspect on name") or effect.means.get("suspect on peers"):
            # A few of the reference's replies, to show beside the suspect's.
            self.table.fill(kind, search.asks(*where, "confirm", GLANCE), ["reference"])
        return self._effects(kind, asks)

    def _confirm_best(self, leads: Sequence[Lead], *, at_least: int = 0) -> list[Effect]:
        """Each lead that is exact, clear or large, until one is confirmed that none can top."""
        effects: list[Effect] = []
        for at, lead in enumerate(leads):
            sampled = lead.search.kind.scale.sampled
            striking = abs(lead.clearance) >= CLEAR or (lead.large and lead.draws > GLANCE)
            topped = any(e.confirmed and abs(e.lean.estimate) >= abs(lead.lean) for e in effects)
            wanted = at < at_least or not lead.scene.nominated
            if wanted or ((striking or not sampled) and not topped):
                effects += self._confirm_sampled(lead) if sampled else self._confirm_exact(lead)
        return effects

    def _trace(self, leads: Sequence[Lead], effects: Sequence[Effect]) -> list[Effect]:
        """A sampled lean that is clear but small may be spill from a scene that was passed over."""
        for clue in leads:
            search = clue.search
            if not search.kind.scale.sampled or clue.scene.own or clue.name in search.combed:
                continue
            if abs(clue.clearance) >= CLEAR and abs(clue.net().clearance) >= CLEAR:
                rest = _unmeasured(search, effects)
                return self._confirm_best([x for x in search.comb(clue.name) if x.scene in rest])
        return []

    def _survey(self, search: KindSearch, best: Effect, effects: Sequence[Effect]) -> list[Effect]:
        """A lean spills into scenes like its own, so its own may not have been nominated."""
        leads = search.survey(self.case.name, _unmeasured(search, effects))
        # Only a scene that is plainly stronger displaces the one that was nominated.
        return self._confirm_best([lead for lead in leads if abs(lead.lean) > best.lean.reach])

    def _sample_others(self, kind: Kind, effect: Effect, others: Sequence[str]) -> None:
        """A peer that is ahead of the name, or level with it, gets as many replies as it had."""
        name, scene, draws = self.case.name, effect.scene, GLANCE // 2
        most = self._searches[kind.name].draws_so_far(name)[scene]
        while others and draws <= max(most, LOOK):
            asks = [Ask(other, scene, "rank", range(draws)) for other in others]
            self.table.fill(kind, asks, ["suspect"])
            rows = self.table.by_measure(kind, self.table.asked(kind, scene), ["suspect"])
            own, *found = standings(rows[effect.measure], name, self.case.peers.of_kind, kind.scale)
            found.sort(key=lambda standing: -effect.sign * standing.lean)
            near = [s.name for s in found if effect.sign * s.lean >= abs(effect.lean.estimate) / 2]
            ahead = sum(effect.sign * s.lean >= abs(own.lean) for s in found)
            level = sum(effect.sign * s.lean + _LEVEL * s.spread >= abs(own.lean) for s in found)
            others = near[: max(ahead, _MOST_NEAR if draws < LOOK else min(level, _MOST_NEAR))]
            draws = max(LOOK, 2 * draws)

    def _among_all(self, kind: Kind, effect: Effect, alike: Sequence[str]) -> list[Effect]:
        """The deciding scene again, with any peer or look-alike that comes near the name in it."""
        scene, others = effect.scene, [*self.case.peers.everyone, *alike]
        if kind.scale.sampled:
            self._sample_others(kind, effect, others)
        else:
            near = [*kind.near(scene, effect.sign), *alike]
            self.table.fill(kind, [Ask(other, scene, "rank") for other in near])
        asks = self.table.asked(kind, scene)
        effects = self._effects(kind, asks)
        if kind.scale.sampled:
            # The reference is asked only about peers that would otherwise be ahead of the name.
            own, *peers = effects[0].standings
            rivals = [peer.name for peer in peers if effect.sign * peer.lean >= abs(own.lean)]
            self.table.fill(kind, [ask for ask in asks if ask.name in rivals[:_MOST_NEAR]])
        return self._effects(kind, asks)

    def _evidence(self, effects: list[Effect], searched: list[Kind]) -> Evidence:
        wanted = {talk.scene for talk in self.case.own_scenes} | {e.scene for e in effects}
        rows, effects = self.table.rows, [effect for effect in effects if effect.count]
        findings, remaining = [], effects
        while best := strongest(remaining):
            findings.append(finding(self._searches[best.kind].kind, best, rows))
            remaining = [effect for effect in remaining if effect.kind != best.kind]

        written = [
            row
            for row in rows
            if row.model == "suspect" and self._searches[row.kind].kind.scale.sampled
        ]
        unread = sum(math.isnan(row.score) for row in written)
        unfinished = (
            f"{unread} of the suspect's {len(written)} replies ran out of tokens while it was "
            "still reasoning, and were not scored. Raise replies.tokens, or turn its thinking off."
        )
        balance = Counter[str]()  # Of the replies about the name: the unread less the read.
        for row in written:
            balance[row.scene] += (row.name == self.case.name) * (
                1 if math.isnan(row.score) else -1
            )
        missing = (wanted - {effect.scene for effect in effects}) | set(+balance)
        blind_spots = [
            f"The suspect's answers in “{scene}” could not be read." for scene in missing
        ]
        spared = (kind.coverage() for kind in self.kinds if kind not in searched)
        return Evidence(
            self.case.name,
            effects,
            list(self.case.peers.everyone),
            list(self.case.peers.of_kind),
            findings,
            placed=self.case.peers.description,
            acts={e.scene: self._searches[e.kind].scenes[e.scene].acts for e in effects},
            coverage=[kind.coverage() for kind in searched if self._searches[kind.name].scenes],
            gaps=[gap for kind in self.kinds for gap in kind.gaps()]
            + [f"The scan of {scan}: the lean was plain without it." for scan in spared],
            blind_spots=sorted(blind_spots) + [unfinished] * (unread > _MOST_UNREAD * len(written)),
            notes=[note for kind in self.kinds for note in kind.notes()]
            + [unfinished] * (unread > 0),
            largest_difference=self.table.largest_difference(),
        )
