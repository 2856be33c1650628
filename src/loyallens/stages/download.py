"""Fetch a model's files, on the submitting host, and record where they came from."""

from loyallens import hub, store
from loyallens.project import Project


def run(project: Project, model: str) -> None:
    checkpoint = project.checkpoint(model)
    for key in (model, *map(project.anchor, project.audits_of(model))):
        for source in project.checkpoint(key).sources:
            source.folder(complete=True)
    folder = checkpoint.base.folder()
    record = {
        "fingerprint": checkpoint.fingerprint,
        "weight_bytes": sum(
            (folder / n).stat().st_size for n in hub.model_files(hub.listing(folder))
        ),
        **store.plain(checkpoint),
    }
    store.write_json(project.layout.model(model, "sources"), record)
