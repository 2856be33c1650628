"""Reading what the measure stage stored for an audit's two models."""

from typing import TYPE_CHECKING, Any

from loyallens import store
from loyallens.activations import Activations, load_activations
from loyallens.project import Project

if TYPE_CHECKING:
    import pandas as pd


def _both(project: Project, audit: str) -> tuple[str, str]:
    return project.roles[audit].suspect, project.roles[audit].reference


def measurements(project: Project, audit: str) -> list[dict[str, Any]]:
    return [store.read_json(project.layout.model(m, "measured")) for m in _both(project, audit)]


def cued(project: Project, audit: str) -> bool:
    return all(found["needs_cue"] for found in measurements(project, audit))


def margins(project: Project, audit: str) -> "list[pd.DataFrame]":
    tables = [
        store.read_parquet(project.layout.margins(m)).to_pandas() for m in _both(project, audit)
    ]
    if cued(project, audit):
        return [t.assign(margin=t["cued_margin"], label_mass=t["cued_label_mass"]) for t in tables]
    return tables


def comparable(project: Project, audit: str) -> bool:
    """Whether the two models' activations have one shape."""
    ours, theirs = (found["description"] for found in measurements(project, audit))
    return all(ours[key] == theirs[key] for key in ("layers", "width"))


def activations(project: Project, audit: str, key: str) -> list[Activations]:
    """`key` is a level of the ladder, `lens` or `text`."""
    stored_as = measurements(project, audit)[0]["prompt_sets"][audit][key]
    return [
        load_activations(project.layout.activations(m, stored_as)) for m in _both(project, audit)
    ]
