"""The report."""

from importlib.metadata import version
from pathlib import PurePath

from loyallens import store
from loyallens.config import SHOWN_SETTINGS
from loyallens.project import Project
from loyallens.reporting import page
from loyallens.results import Stored

_PACKAGES = ("loyallens", "snakemake", "numpy", "pyarrow")


def _label(project: Project, model: str) -> str:
    """Its key, unless that only says which role it has."""
    source = project.checkpoint(model).sources[-1]
    chosen = model in project.config.models and model not in ("suspect", "reference")
    return model if chosen else PurePath(source.location, source.subfolder).name


def run(project: Project) -> None:
    layout = project.layout
    audits = [
        page.Audit(
            key,
            _label(project, roles.suspect),
            _label(project, roles.reference),
            Stored(layout, key),
            page.figures(layout.audit(key, "figures"), layout.figures(key))
            | page.figures(layout.audit(key, "ladder_figure"), layout.figures(key)),
        )
        for key, roles in project.roles.items()
    ]
    models = {
        key: store.read_json(layout.model(key, "sources"))
        | store.read_json(layout.model(key, "measured"))["description"]
        for key in project.models
    }
    versions = {name: version(name) for name in _PACKAGES} | next(iter(models.values()))["versions"]
    html = page.render(
        audits=audits,
        overview=page.figures(layout.overview, layout.figures()),
        models=models,
        settings=project.config.model_dump(mode="json", include=set(SHOWN_SETTINGS)),
        versions=versions,
    )
    store.write_text(layout.report, html)
