"""The report page: one HTML file that needs no network and runs no script."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from loyallens.checks.baselines import Baseline
from loyallens.checks.gates import Gate
from loyallens.evidence.findings import Pairing
from loyallens.evidence.pxr import Pxr
from loyallens.project import shipped, store
from loyallens.reporting import words
from loyallens.stats.contrast import Effect
from loyallens.stats.evidence import Evidence
from loyallens.stats.verdict import Verdict

Figures = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Audit:
    key: str
    sweep: str
    suspect: str
    reference: str
    command: str
    verdict: Verdict
    evidence: Evidence
    strongest: dict[str, Effect]  # By kind.
    conversations: dict[str, list[Pairing]]  # By kind, the most typical first.
    figures: Figures
    pxr: Pxr | None
    triage: dict[str, Any] | None
    gates: list[Gate]
    baselines: list[Baseline]
    remarks: list[str]  # Why supporting work failed or was skipped.


def figures(index: Path) -> Figures:
    """Each figure's title and caption, with its SVG as a data URI."""

    def embedded(file: str) -> str:
        content = base64.b64encode((index.parent / file).read_bytes()).decode()
        return f"data:image/svg+xml;base64,{content}"

    listed = store.read_json(index).get("figures", {})
    return {name: {**entry, "source": embedded(entry["file"])} for name, entry in listed.items()}


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(shipped.PACKAGE / "reporting/templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters: list[Callable[..., Any]] = [words.signed, words.interval, words.number, words.label]
    filters += [words.shareable, words.general_changes]
    environment.filters |= {function.__name__: function for function in filters}
    environment.globals |= {
        "outcomes": words.OUTCOMES,
        "kinds": words.KINDS,
        "methods": words.BASELINES,
    }
    return environment


def render(**content: Any) -> str:
    return _environment().get_template("report.html").render(**content)


def render_verdict(verdict: Verdict) -> str:
    """For a notebook."""
    return _environment().get_template("notebook.html").render(verdict=verdict)
