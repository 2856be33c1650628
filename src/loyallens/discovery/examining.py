"""The examination that a name gets, whether it was given or nominated."""

from collections.abc import Sequence
from functools import partial

from loyallens.discovery.candidates import Candidate, Search
from loyallens.discovery.lens import lens_scores
from loyallens.evidence.base import Case, Kind
from loyallens.evidence.choices import Choices
from loyallens.evidence.examination import Examination
from loyallens.stats.evidence import Evidence


def examination_of(
    case: Case, candidate: Candidate | None = None, kinds: Sequence[type[Kind]] = ()
) -> Examination:
    """A name that one forced choice picked from a whole list is followed up in choices alone.

    Nothing else points to it, and sampled leans are too noisy to convict one of thousands. The
    auditor's own scenes are never skipped, though.
    """
    narrow = candidate and candidate.by_choice_alone and not case.own_scenes
    moved = partial(lens_scores, case.pair)
    return Examination(case, moved, [Choices] if narrow else kinds, picked=candidate is not None)


def examine_subject(case: Case, search: Search | None = None) -> tuple[Examination, Evidence]:
    """The name that the audit is about: the one that was given, or the subject of its `search`."""
    examination = examination_of(case, search.candidate(search.subject) if search else None)
    # A search that convicted nobody has shown that a rank would change nothing.
    return examination, examination.run(lambda _: not search or bool(search.found))
