"""Follow up the scans, and decide.

This is the one job that loads models for a pair, so it also fills the cache for the baselines and
the causal check. Their own rules then need no model.
"""

from loyallens import store
from loyallens.analysis.candidates import after_search
from loyallens.analysis.decision import decide
from loyallens.project import Project
from loyallens.results import Stored
from loyallens.stages import baselines, causal, inputs
from loyallens.stages.models import experiment_on, pair_of


def run(project: Project, audit: str) -> None:
    baselines.collect(project, audit)
    stored, pair = Stored(project.layout, audit), pair_of(project, audit)
    experiment = experiment_on(project, project.subject(audit))
    evidence = experiment.follow_up(pair, stored.pxr, *inputs.margins(project, audit))
    decision = decide(evidence, min_effect=project.config.pxr.min_effect)
    if project.is_blind(audit):
        decision = after_search(decision, stored.search)
    causal.check(project, audit, decision)
    store.write_json(project.layout.audit(audit, "decision"), decision)
