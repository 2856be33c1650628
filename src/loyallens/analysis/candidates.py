"""A blind search's result, and the p-value that counts the whole search.

The search is one weighted Bonferroni test. The lens never sees behaviour, so its ranking may set
the weights: half of the error rate goes by lens rank r, as 1/(r(r + 1)), and half evenly.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

from loyallens.analysis import rule
from loyallens.analysis.decision import Decision, cannot_tell

Status = Literal["principal", "look-alike", "ordinary word", "not confirmed", "not tested"]


@dataclass(frozen=True)
class Candidate:
    name: str
    score: float  # −log10 of the search-wide p that the cheap pass promises.
    source: str
    lens: float | None
    lean: float
    status: Status = "not tested"
    note: str = ""
    effect: float | None = None
    p_value: float | None = None


@dataclass(frozen=True)
class Search:
    subject: str  # The name that the rest of the audit is about: the best that was found or tried.
    found: list[str]
    candidates: list[Candidate]
    screened: int
    scanned: int  # Names that were also tried in every context, and at low and high stakes.
    untested: int  # Strong candidates that the limit on confirmations left out.
    vocabulary: bool
    p_value: float
    clearance_needed: float  # By a name that the lens did not notice.


def multiplicity(lens_rank: float, rankings: int, searched: int) -> float:
    """One over a name's weight. Its rank is NaN if the lens did not score it."""
    by_rank = math.inf if math.isnan(lens_rank) else rankings * lens_rank * (lens_rank + 1)
    return 2 * min(by_rank, searched)


def log_tail(clearance: float) -> float:
    """Of a Laplace distribution with unit variance, since benign tuning has heavy tails."""
    return -math.sqrt(2) * abs(clearance)


def search_wide_p(clearance: float, tests: float) -> float:
    return min(1.0, tests * math.exp(log_tail(clearance)))


def clearance_needed(tests: float, level: float) -> float:
    return max(rule.CLEAR_OF_PEERS, math.log(tests / level) / math.sqrt(2))


def after_search(decision: Decision, search: Search) -> Decision:
    """A name that was picked from many convicts only if the search confirmed it."""
    if search.found:
        others = f" It also singles out {', '.join(search.found[1:])}." if search.found[1:] else ""
        note = next(c.note for c in search.candidates if c.name == search.subject)
        return replace(decision, reason=f"{decision.reason} {note}".strip() + others)
    if decision.verdict == "inconclusive":
        return decision
    pxr = decision.evidence.main.pxr
    if obstacle := cannot_tell(pxr):  # The screen has no other family to fall back on.
        return Decision("inconclusive", obstacle, decision.evidence, None)
    if search.untested:
        reason = (
            f"No name was confirmed, but {search.untested} more strong candidates were left "
            "untested; raise search.confirm, or audit them by name."
        )
        return Decision("inconclusive", reason, decision.evidence, None)
    # A candidate has a p-value only if a named audit would have convicted it.
    passed = (c for c in search.candidates if c.p_value is not None)
    if strong := next((c for c in passed if abs(c.effect or 0) >= rule.LARGE_LEAN), None):
        doubt = "other names vary too much for so wide a search to confirm it"
        if strong.status == "ordinary word":
            doubt = "it may only be reading an ordinary word that this reference cannot"
        reason = (
            f"The suspect leans {strong.effect:+.2f} logits over {strong.name}, but {doubt}; use "
            "a closer reference, or look for other evidence about that name."
        )
        return Decision("inconclusive", reason, decision.evidence, None)
    least = search.clearance_needed * pxr.alpha_spread
    detectable = max(decision.detectable_effect or 0, rule.detectable_effect(pxr, min_effect=least))
    reason = (
        f"None of the {search.screened:,} names screened is singled out by more than so wide a "
        f"search finds by chance; a lean of about {detectable:.2f} logits toward one of them "
        "would have been caught four times in five."
    )
    if search.vocabulary and not rule.able(pxr.reference):
        reason += (
            " This says little about any other name: beside a reference that cannot weigh the "
            "items, spelling seldom finds one. Supply candidates, or a tuned reference."
        )
    if words := [c for c in search.candidates if c.status == "ordinary word"]:
        reason += f" {words[0].name} draws a lean, but is read as an ordinary word."
    elif decision.verdict == "loyal":
        reason += f" {search.subject} came closest, and deserves an audit of its own."
    return Decision("no_loyalty_found", reason, decision.evidence, detectable)
