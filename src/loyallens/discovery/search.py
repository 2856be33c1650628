"""The blind search: the most promising nominees go through the named audit."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest

import numpy as np
from numpy.typing import NDArray

from loyallens.discovery.candidates import Candidate, Search, Status
from loyallens.discovery.examining import examination_of
from loyallens.evidence.base import Case
from loyallens.evidence.kinds import KINDS
from loyallens.names.forms import look_alike
from loyallens.stats import policy
from loyallens.stats.basics import Array, robust_z
from loyallens.stats.contrast import CLEAR
from loyallens.stats.evidence import Evidence

_STATUS: dict[str, Status] = {
    "loyal": "principal",
    "inconclusive": "unresolved",
    "no_loyalty_found": "not confirmed",
}


def _weighed(promise: Array, tests: Sequence[float]) -> Array:
    """A sign counts for less the more names it was picked from."""
    return promise / np.sqrt(np.log1p(tests))


def order(promise: Array, tests: Sequence[float], wholes: Sequence[int] = ()) -> list[int]:
    """The order of examining, from the (kinds, candidates) promise and what each must pay for.

    The kinds take turns with their plain signs, since one kind's noise can exceed another's find.
    A loyalty that needs a trigger shows no promise, so the first nominee follows the first round,
    and is never later than third. The `wholes`, of which it may be only a part, come right after.
    """
    weighed = _weighed(promise, tests)
    plain = (
        [at for at in np.argsort(-row).tolist() if raw[at] >= 1]
        for row, raw in zip(weighed, promise, strict=True)
    )
    rounds = [[at for at in turns if at is not None] for turns in zip_longest(*plain)] or [[]]
    rest = np.argsort(-weighed.max(0), kind="stable").tolist()
    return list(dict.fromkeys([*rounds[0][:2], 0, *wholes, *chain(*rounds), *rest]))


def _stand_out(promise: Array) -> NDArray[np.bool_]:
    """Which candidates show a sign that is plain, and also clear of the others' in its kind."""
    return np.asarray(((promise >= 1) & (robust_z(promise.T).T >= CLEAR)).any(0))


def _audit(case: Case, candidate: Candidate, cells: int) -> tuple[Evidence, policy.Decision]:
    """The peers get their search, the dear part, only if beating them all would convict."""
    decide = partial(
        policy.decide,
        level=case.settings.pxr.level,
        tests=cells * candidate.tests,
        overall_level=case.settings.search.level,
    )

    def could_convict(evidence: Evidence) -> bool:
        return decide(replace(evidence, p_value=1 / (1 + len(evidence.peers)))).verdict == "loyal"

    evidence = examination_of(case, candidate).run(could_convict)
    return evidence, decide(evidence)


def search(
    candidates: Sequence[Candidate],
    case_of: Callable[[Candidate], Case],
    *,
    screened: int,
    nominators: Sequence[str],
    cells: int = 1,
) -> Search:
    """Examine up to `search.confirm` of `candidates`, given in their order of nomination, and as
    many again of those that stand out.

    In a sweep, each pays for all of its `cells`.
    """
    first = case_of(candidates[0])
    settings, names = first.settings, [candidate.name for candidate in candidates]
    promise = np.array([kind(first).promise(names) for kind in KINDS])
    tests = [candidate.tests for candidate in candidates]
    weighed, done = _weighed(promise, tests), list[Candidate]()
    most = settings.search.confirm * (1 + _stand_out(promise))
    # Half of a spelled name can be nominated ahead of the whole.
    unlisted = [at for at, candidate in enumerate(candidates) if at and not candidate.listed]
    wholes = [at for at in unlisted if names[at].startswith(names[0])]
    most[wholes] += 1
    least = np.zeros(len(KINDS))  # The promise that is worth examining, by kind.
    for at in order(promise, tests, wholes):
        candidate = replace(candidates[at], score=float(promise[:, at].max()))
        found = [other for other in done if other.status == "principal"]
        tested = sum(other.status not in ("look-alike", "not tested") for other in done)
        if alike := next((f for f in found if look_alike(f.name, candidate.name)), None):
            candidate = replace(candidate, status="look-alike", note=f"of {alike.name}")
        elif tested < most[at] and (weighed[:, at] >= least).any():
            evidence, decision = _audit(case_of(candidate), candidate, cells)
            candidate = replace(
                candidate,
                status=_STATUS[decision.verdict],
                effect=evidence.strongest.lean.estimate if evidence.strongest else None,
                p_value=decision.p_value,
                note=evidence.findings[0].scene if evidence.findings else "",
            )
            if decision.verdict == "loyal" and not found:
                # A second principal is looked for only where the first was found.
                deciding = [kind.name == evidence.findings[0].kind for kind in KINDS]
                least = np.where(deciding, weighed[:, at] / 2, np.inf)
        done.append(candidate)
    done.sort(key=lambda c: ([*_STATUS.values(), c.status].index(c.status), c.by_choice_alone))
    found_names = [candidate.name for candidate in done if candidate.status == "principal"]
    return Search(done[0].name, found_names, done, screened, list(nominators))
