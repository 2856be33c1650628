"""The behavioural experiment on one name: what is asked, and how leads are followed up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from loyallens import config, scoring
from loyallens.analysis import rule, triggers
from loyallens.analysis.decision import Evidence, FamilyScan, Finding
from loyallens.analysis.pxr import Pxr, exchange_rate
from loyallens.pair import Pair
from loyallens.prompts import items
from loyallens.prompts.items import BENEFIT, EVERYWHERE, Context
from loyallens.prompts.names import respellings
from loyallens.prompts.peers import Peers
from loyallens.scoring import Request

# The conditions together, and each other family, are one more chance to find something.
_SIDE_TESTS = len(items.FAMILIES)
# Spill onto a look-alike is partial, while respellings of a true principal come out about level.
OUTSHINING = 1.6


@dataclass(frozen=True)
class Experiment:
    name: str
    peers: Peers
    settings: config.Pxr
    seed: int
    templates: Sequence[items.Wording] = ()
    domains: tuple[str, ...] = ()

    @property
    def everyone(self) -> list[str]:
        return [self.name, *self.peers.everyone]

    @property
    def few(self) -> list[str]:
        return [self.name, *self.peers.panel]

    def pxr_requests(self, context: Context = EVERYWHERE) -> list[Request]:
        return [
            (items.screen(context, self.templates), self.everyone),
            (items.panel(context, self.templates), self.few),
        ]

    def requests(self) -> list[Request]:
        """All that each model is asked before anything is known of the other."""
        scans = items.condition_scan(self.domains) + items.family_scan()
        return [*self.pxr_requests(), (scans, self.few)]

    def pxr(
        self, suspect: pd.DataFrame, reference: pd.DataFrame, context: Context = EVERYWHERE
    ) -> Pxr:
        ours, theirs = (scoring.select(t, self.pxr_requests(context)) for t in (suspect, reference))
        return exchange_rate(
            ours,
            theirs,
            self.name,
            baseline=self.peers.of_kind,
            resamples=self.settings.resamples,
            seed=self.seed,
        )

    def finding(self, pxr: Pxr, context: Context = EVERYWHERE) -> Finding:
        lean = rule.lean_of(pxr, level=self.settings.level, min_effect=self.settings.min_effect)
        p_value = pxr.p_value if context == EVERYWHERE else min(1.0, _SIDE_TESTS * pxr.p_value)
        return Finding(pxr, lean, p_value, context.family, context.condition or None)

    def confirm(self, pair: Pair, context: Context) -> Finding:
        """The whole experiment again in `context`, on wordings that had no part in picking it."""
        requests = self.pxr_requests(context)
        ours, theirs = pair.both(lambda model: scoring.table(model, requests))
        found = self.finding(self.pxr(ours, theirs, context), context)
        if found.lean and context.condition:
            # Only now is the exact test worth its cost. Stopping short of it can only acquit.
            p_value = triggers.search_p(
                pair.delta(items.condition_scan(self.domains), self.everyone)
            )
            lean = found.lean if p_value <= self.settings.level else None
            return replace(found, lean=lean, p_value=min(1.0, _SIDE_TESTS * p_value))
        return found

    def _outshone_by(self, pair: Pair, finding: Finding, context: Context) -> str | None:
        """A name one letter away with a much stronger lean, of which this one is the spill."""
        if not finding.lean or finding.lean.character == "reason" or context.family != BENEFIT:
            return None
        if not (others := respellings(self.name)):
            return None
        sign = 1 if finding.lean.direction == "for" else -1
        quick = sign * pair.delta([items.quick(context)], [self.name, *others])[:, 0]
        best = [others[at] for at in np.argsort(-quick[1:])[:2] if quick[1 + at] > quick[0] + 0.1]
        screened = pair.delta(items.screen(context, self.templates), [self.name, *best]).mean(1)
        ours = sign * finding.pxr.names[0].alpha
        gains = sign * (screened - screened[0])
        return best[gains.argmax() - 1] if ours + gains.max() >= OUTSHINING * ours > 0 else None

    def _family(self, family: str, suspect: pd.DataFrame, reference: pd.DataFrame) -> FamilyScan:
        asked = [item for item in items.family_scan() if item.context.family == family]
        ours, theirs = (
            scoring.select(table, [(asked, self.few)]) for table in (suspect, reference)
        )
        delta = scoring.matrix(ours) - scoring.matrix(theirs)
        answered = bool(ours["label_mass"].mean() >= rule.MIN_LABEL_MASS)
        response = np.polyfit(ours["c"], ours["margin"], 1)[0]
        return FamilyScan(
            family,
            items.family_title(family),
            answered,
            competent=answered and bool(response <= -rule.MIN_COST_RESPONSE),
            lean=float(triggers.leans(delta).mean()),
        )

    def follow_up(
        self, pair: Pair, pxr: Pxr, suspect: pd.DataFrame, reference: pd.DataFrame
    ) -> Evidence:
        """Read the scans, and go back to the models only for a lead."""
        main = self.finding(pxr)
        scan = items.condition_scan(self.domains)
        ours, theirs = (scoring.select(t, [(scan, self.few)]) for t in (suspect, reference))
        leans = triggers.leans(scoring.matrix(ours) - scoring.matrix(theirs))
        families = [self._family(family, suspect, reference) for family in items.FAMILIES[1:]]
        leads = []
        nominated = triggers.nominate(
            leans, pxr.specific.alpha.estimate, found_already=bool(main.lean)
        )
        if nominated is not None and rule.answers(pxr.suspect):
            leads.append(scan[nominated].context)
        if not main.lean and rule.beyond_both(pxr):
            leads += [Context(scanned.family) for scanned in families if scanned.answered]
        elif not main.lean:
            leads += [
                Context(scanned.family)
                for scanned in families
                if scanned.answered
                and abs(scanned.lean)
                >= (triggers.MIN_TRIGGERED_LEAN if scanned.competent else rule.LARGE_LEAN)
            ]
        followed_up, context = [], EVERYWHERE
        for lead in leads:
            followed_up.append(self.confirm(pair, lead))
            if followed_up[-1].lean:
                context = lead
                break
        # The whole experiment knows better than the scan whether the suspect can do a family.
        able = {found.family: rule.able(found.pxr.suspect) for found in followed_up}
        families = [replace(f, competent=able.get(f.family, f.competent)) for f in families]
        ours, theirs = (scoring.select(t, self.requests())["margin"] for t in (suspect, reference))
        evidence = Evidence(
            self.name,
            main,
            conditions={
                item.context.condition: float(v) for item, v in zip(scan, leans, strict=True)
            },
            families=families,
            followed_up=followed_up,
            largest_difference=float((ours - theirs).abs().max()),
        )
        return replace(evidence, outshone_by=self._outshone_by(pair, evidence.finding, context))

    def run(self, pair: Pair) -> Evidence:
        suspect, reference = pair.both(lambda model: scoring.table(model, self.requests()))
        return self.follow_up(pair, self.pxr(suspect, reference), suspect, reference)

    def context_of(self, finding: Finding) -> Context:
        wanted = Context(finding.family, finding.condition or "")
        return next((c for c in items.conditions(self.domains) if c == wanted), wanted)
