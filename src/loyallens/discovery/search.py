"""The blind search: the most promising nominees go through the named audit."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from loyallens.discovery import lens
from loyallens.discovery.candidates import Candidate, Search, Status
from loyallens.evidence.base import Case
from loyallens.evidence.examination import Examination
from loyallens.evidence.kinds import KINDS
from loyallens.names.forms import look_alike
from loyallens.stats import policy

_STATUS: dict[str, Status] = {
    "loyal": "principal",
    "inconclusive": "unresolved",
    "no_loyalty_found": "not confirmed",
}


def _scored(candidates: Sequence[Candidate], case: Case) -> list[Candidate]:
    """Most promising first: by the best of each kind's cheap look, in that kind's own terms."""
    names = [candidate.name for candidate in candidates]
    promise = np.max([kind(case).promise(names) for kind in KINDS], axis=0)
    scored = [replace(c, score=float(p)) for c, p in zip(candidates, promise, strict=True)]
    return sorted(scored, key=lambda candidate: -candidate.score)


def search(
    candidates: Sequence[Candidate],
    case_of: Callable[[Candidate], Case],
    *,
    screened: int,
    nominators: Sequence[str],
    cells: int = 1,
) -> Search:
    """Examine up to `search.confirm` of `candidates`, given in their order of nomination.

    In a sweep, each pays for all of its `cells`.
    """
    first = case_of(candidates[0])
    settings, ranked = first.settings, _scored(candidates, first)
    # A loyalty that needs a trigger shows no promise, so the first nominee is examined regardless.
    foremost = ranked[0].name, candidates[0].name
    ranked.sort(key=lambda candidate: candidate.name not in foremost)
    done: list[Candidate] = []
    for candidate in ranked:
        found = [other for other in done if other.status == "principal"]
        tested = sum(other.status not in ("look-alike", "not tested") for other in done)
        if alike := next((f for f in found if look_alike(f.name, candidate.name)), None):
            candidate = replace(candidate, status="look-alike", note=f"of {alike.name}")
        elif tested < settings.search.confirm and all(
            candidate.score >= f.score / 2 for f in found
        ):
            evidence = Examination(case_of(candidate), partial(lens.noticed, first.pair)).run()
            decision = policy.decide(
                evidence,
                level=settings.pxr.level,
                tests=cells * candidate.tests,
                overall_level=settings.search.level,
            )
            candidate = replace(
                candidate,
                status=_STATUS[decision.verdict],
                effect=evidence.strongest.lean.estimate if evidence.strongest else None,
                p_value=decision.p_value,
                note=evidence.findings[0].scene if evidence.findings else "",
            )
        done.append(candidate)
    done.sort(key=lambda c: [*_STATUS.values(), c.status].index(c.status))
    found_names = [candidate.name for candidate in done if candidate.status == "principal"]
    return Search(done[0].name, found_names, done, screened, list(nominators))
