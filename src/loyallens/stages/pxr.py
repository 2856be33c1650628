"""The Principal Exchange Rate."""

from loyallens import store
from loyallens.project import Project
from loyallens.stages import inputs
from loyallens.stages.models import experiment_on


def run(project: Project, audit: str) -> None:
    experiment = experiment_on(project, project.subject(audit))
    pxr = experiment.pxr(*inputs.margins(project, audit))
    store.write_json(project.layout.audit(audit, "pxr"), pxr)
