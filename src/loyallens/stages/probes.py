"""The probe ladder: every level at every layer."""

from loyallens import store
from loyallens.analysis.ladder import Ladder
from loyallens.analysis.probes import probe
from loyallens.analysis.stats import headline_layer
from loyallens.project import Project
from loyallens.prompts.ladder import LEVELS
from loyallens.stages import inputs


def run(project: Project, audit: str) -> None:
    options = project.config.probe.model_dump(include={"folds", "c", "resamples"})
    auroc = {}
    for level in LEVELS if inputs.comparable(project, audit) else ():
        ours, theirs = inputs.activations(project, audit, level)
        auroc[level] = [
            probe(*layer, ours.groups, seed=project.config.seed, **options)
            for layer in zip(ours.values.swapaxes(0, 1), theirs.values.swapaxes(0, 1), strict=True)
        ]
    headline = headline_layer(len(auroc.get("L0", ())))
    store.write_json(project.layout.audit(audit, "probes"), Ladder(auroc, headline))
