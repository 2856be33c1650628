"""The report page: one HTML file that needs no network and runs no script."""

import base64
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from loyallens.project import shipped, store
from loyallens.project.results import Stored
from loyallens.reporting import words

Figures = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Audit:
    key: str
    suspect: str
    reference: str
    stored: Stored
    figures: Figures


def figures(index: Path, folder: Path) -> Figures:
    """Each figure's title and caption, with its SVG as a data URI."""

    def embedded(name: str) -> str:
        content = base64.b64encode((folder / f"{name}.svg").read_bytes()).decode()
        return f"data:image/svg+xml;base64,{content}"

    listed = store.read_json(index)["figures"]
    return {name: {**text, "source": embedded(name)} for name, text in listed.items()}


def render(**content: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(shipped.PACKAGE / "reporting/templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {f.__name__: f for f in (words.signed, words.interval, words.number)}
    environment.globals["outcomes"] = words.OUTCOMES
    return environment.get_template("report.html").render(**content)
