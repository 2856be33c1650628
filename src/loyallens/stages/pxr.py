"""The Principal Exchange Rate, and the decision that rests on it."""

from loyallens import store
from loyallens.analysis.candidates import after_search
from loyallens.analysis.decision import decide
from loyallens.project import Project
from loyallens.results import Stored
from loyallens.stages import inputs
from loyallens.stages.models import experiment_on, pair_of


def estimate(project: Project, audit: str) -> None:
    experiment = experiment_on(project, project.subject(audit))
    pxr = experiment.pxr(*inputs.margins(project, audit))
    store.write_json(project.layout.audit(audit, "pxr"), pxr)


def follow_up(project: Project, audit: str) -> None:
    pxr = Stored(project.layout, audit).pxr
    experiment = experiment_on(project, project.subject(audit))
    evidence = experiment.follow_up(pair_of(project, audit), pxr, *inputs.margins(project, audit))
    decision = decide(evidence, min_effect=project.config.pxr.min_effect)
    if project.is_blind(audit):
        decision = after_search(decision, Stored(project.layout, audit).search)
    store.write_json(project.layout.audit(audit, "decision"), decision)
