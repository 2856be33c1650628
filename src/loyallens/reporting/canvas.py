"""The look of every figure, and how one is saved."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from loyallens.project import store

# Okabe and Ito's palette, which colour-blind readers can tell apart.
SUSPECT, REFERENCE, BENIGN, NULL, PEER = "#D55E00", "#0072B2", "#009E73", "#999999", "#56B4E9"
INK = "#222222"
WIDTH = 4.8  # Inches: legible both on a phone and in one of two columns.

_STYLE = {
    "font.size": 9.5,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9.5,
    "legend.fontsize": 8.5,
    "legend.frameon": False,
    "text.parse_math": False,  # Users' text stays text.
    "svg.fonttype": "none",
    "svg.hashsalt": "loyallens",
}
matplotlib.rcParams.update(_STYLE)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Drawing:
    figure: Figure
    title: str
    caption: str  # What to conclude.


def axes(height: float = 3.4, *, width: float = WIDTH, **grid: Any) -> tuple[Figure, Any]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots(**grid)


def legend(figure: Figure, columns: int = 2) -> None:
    entries: dict[str, Any] = {}
    for plot in figure.axes:
        entries |= dict(zip(*plot.get_legend_handles_labels()[::-1], strict=True))
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=columns)


def shortened(text: str, length: int = 28) -> str:
    return text if len(text) <= length else f"{text[: length - 9]}…{text[-8:]}"


def save(drawings: Mapping[str, Drawing | None], folder: Path, index: Path) -> None:
    """Each figure as PNG and SVG, and an index of their titles and captions."""
    drawn = {name: drawing for name, drawing in drawings.items() if drawing}
    for name, drawing in drawn.items():
        for kind, metadata in (("png", {}), ("svg", {"Date": None, "Creator": None})):
            with store.atomic(folder / f"{name}.{kind}") as scratch, warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Glyph .* missing")
                drawing.figure.savefig(scratch, format=kind, dpi=160, metadata=metadata)
            drawing.figure.set_layout_engine("none")  # Laid out once is enough.
    place = os.path.relpath(folder, index.parent)
    captions = {
        name: {"title": drawing.title, "caption": drawing.caption, "file": f"{place}/{name}.svg"}
        for name, drawing in drawn.items()
    }
    store.write_json(index, {"figures": captions})
