"""The name lens over the principal and its peers."""

from loyallens import store
from loyallens.analysis.lens import Lens, name_lens
from loyallens.project import Project
from loyallens.stages import inputs


def run(project: Project, audit: str) -> None:
    lens = Lens([], [], [], 1.0)
    if inputs.comparable(project, audit):
        ours, theirs = inputs.activations(project, audit, "lens")
        names = list(dict.fromkeys(ours.groups))
        lens = name_lens(names, ours.mean_by_group(), theirs.mean_by_group())
    store.write_json(project.layout.audit(audit, "lens"), lens)
