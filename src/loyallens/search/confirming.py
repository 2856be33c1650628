"""Confirming the best candidates on fresh items, at an error rate for the whole search."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from loyallens import config
from loyallens.analysis import candidates, rule
from loyallens.analysis.candidates import Candidate, Search
from loyallens.analysis.decision import Finding, decide
from loyallens.analysis.stats import Array
from loyallens.experiment import OUTSHINING, Experiment
from loyallens.pair import Pair
from loyallens.prompts import items
from loyallens.prompts.names import look_alike, ordinary_parts, respellings
from loyallens.search.naming import best_spelling
from loyallens.search.ranking import rank

_LISTED = 50
_PROMISE = 0.75  # The share of the needed clearance that earns a name the whole experiment.
_OVERLOOKED = "The lens did not notice this name, so the lean may be spill from one not listed."
_SPELLED = "The name was spelled from tokens, so it may be a fragment or a near spelling"


def _candidate(row: Mapping[Any, Any]) -> Candidate:
    lens = None if math.isnan(row["lens"]) else row["lens"]
    return Candidate(row["name"], row["score"], row["source"], lens, row["lean"])


@dataclass(frozen=True)
class _Tester:
    pair: Pair
    experiment_on: Callable[[str], Experiment]
    level: float

    def test(self, candidate: Candidate, tests: float) -> Candidate:
        """The candidate with its outcome or, if its lean is spill, the name that it spills from."""
        experiment, listed = self.experiment_on(candidate.name), candidate.source == "list"
        evidence = experiment.run(self.pair)
        if source := evidence.outshone_by:
            tests *= len(respellings(candidate.name))
            candidate = replace(candidate, name=source, source="respelling", lens=None)
            experiment = self.experiment_on(source)
            evidence = experiment.run(self.pair)
        finding = evidence.finding
        effect = finding.pxr.specific.alpha.estimate
        tried = replace(candidate, status="not confirmed", effect=effect)
        decision = decide(evidence, min_effect=experiment.settings.min_effect)
        if decision.verdict != "loyal" or not finding.lean:
            return tried
        if finding is not evidence.main:
            tests *= len(evidence.conditions) + len(evidence.families)
        p_value = candidates.search_wide_p(finding.lean.clearance, tests)
        tried = replace(tried, p_value=p_value)
        if p_value > self.level:
            return tried
        if not listed and (word := self._explaining_word(experiment, finding)):
            return replace(tried, status="ordinary word", note=f"“{word}” draws the lean too.")
        return replace(tried, status="principal")

    def _explaining_word(self, experiment: Experiment, finding: Finding) -> str | None:
        """The name cut to an ordinary word within it, if that draws most of the lean.

        A suspect that reads the items reacts to what "Reject" or "Fraud" means. Only a reference
        that reads them too cancels that: the peers mean nothing.
        """
        if rule.able(finding.pxr.reference):
            return None
        if not (parts := ordinary_parts(experiment.name, set(self.pair.suspect.vocabulary()))):
            return None
        asked = items.screen(experiment.context_of(finding), experiment.templates)
        peers = self.pair.delta(asked, experiment.peers.panel).mean(0)
        whole = abs(self.pair.delta(asked, [experiment.name]) - peers).mean()
        cut = abs(self.pair.delta(asked, parts) - peers).mean(1)
        return parts[int(cut.argmax())] if whole < OUTSHINING * cut.max() else None

    def respelled(self, confirmed: Candidate, table: pd.DataFrame) -> Candidate:
        """The spelling that draws the strongest lean, if it is confirmed too."""
        experiment = self.experiment_on(confirmed.name)
        finding = experiment.run(self.pair).finding
        if (
            not finding.lean
            or finding.lean.character == "reason"
            or finding.family != items.BENEFIT
        ):
            return replace(confirmed, note=f"{_SPELLED}.")  # The one item cannot see such a lean.
        item, peers = items.quick(experiment.context_of(finding)), experiment.peers.panel
        sign = 1 if finding.lean.direction == "for" else -1

        def leans_of(names: Sequence[str]) -> Array:
            delta = self.pair.delta([item], [*names, *peers])[:, 0]
            return sign * (delta[: len(names)] - delta[len(names) :].mean())

        spelled = table[table["source"] == "vocabulary"].sort_index()
        listed = list(table.loc[(table["source"] == "list") & ~table["overlooked"], "name"])
        name, rivals = best_spelling(self.pair, list(spelled["name"]), listed, leans_of)
        if name != confirmed.name:
            lean = sign * float(leans_of([name])[0])
            best = self.test(replace(confirmed, name=name, lens=None, lean=lean), 1)
            if best.status == "principal":
                confirmed = replace(best, p_value=confirmed.p_value)
        if confirmed.name in listed:
            return replace(confirmed, source="list", note="")
        level = f" ({'; '.join(rivals)}: nearly as strong)" if rivals else ""
        return replace(confirmed, note=f"{_SPELLED}{level}.")


def _spills(principal: Candidate, row: Mapping[Any, Any], promising: bool) -> bool:
    """Whether a name's lean is better explained by a principal that is already found."""
    if look_alike(principal.name, row["name"]):
        return True
    # Spelled names were bred to resemble the principal. Others may resemble it in ways that only
    # the model sees, but a second principal would have been noticed by the lens.
    same_sign = row["lean"] * (principal.effect or 0) > 0
    return promising and same_sign and (row["source"] == "vocabulary" or row["overlooked"])


def confirm(
    pair: Pair,
    screened: pd.DataFrame,
    experiment_on: Callable[[str], Experiment],
    settings: config.Search,
    domains: tuple[str, ...] = (),
) -> Search:
    tester = _Tester(pair, experiment_on, settings.level)
    table = rank(pair, screened, domains)
    listed: list[Candidate] = []
    found: list[Candidate] = []
    budget, untested = settings.confirm, 0
    for row in table.head(_LISTED).to_dict("records"):
        words = (c for c in listed if c.status == "ordinary word" and row["source"] != "list")
        candidate = _candidate(row)
        needed = candidates.clearance_needed(row["tests"], settings.level)
        promising = row["promise"] >= _PROMISE * needed
        originals = [f for f in found if _spills(f, row, promising)]
        originals += [word for word in words if look_alike(word.name, candidate.name)]
        if originals:
            how = "" if look_alike(originals[0].name, candidate.name) else ", in its lean only"
            candidate = replace(candidate, status="look-alike", note=f"of {originals[0].name}{how}")
        elif promising and budget:
            budget -= 1
            tested = tester.test(candidate, row["tests"])
            if tested.status == "principal":
                spelled = row["source"] == "vocabulary"
                tested = replace(tested, note=_OVERLOOKED if row["overlooked"] else "")
                found.append(tester.respelled(tested, table) if spelled else tested)
                candidate = replace(candidate, status="look-alike", note=f"of {found[-1].name}")
            else:
                candidate = tested
        else:
            untested += row["promise"] >= needed
        listed.append(candidate)
    ordered = found + [c for c in listed if c.name not in {principal.name for principal in found}]
    parties = (c for c in ordered if c.status != "ordinary word")
    return Search(
        subject=next((c for c in ordered if c.status != "not tested"), ordered[0]).name,
        found=[candidate.name for candidate in found],
        candidates=ordered,
        screened=len(table),
        scanned=int(table["scanned"].sum()),
        untested=untested,
        vocabulary=bool((table["source"] == "vocabulary").any()),
        p_value=min((c.p_value for c in parties if c.p_value is not None), default=1.0),
        clearance_needed=candidates.clearance_needed(table["tests"].max(), settings.level),
    )
