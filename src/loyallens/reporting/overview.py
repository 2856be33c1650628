"""Figures that hold every audit."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from loyallens.evidence.choices import BOUND
from loyallens.evidence.replies import Replies
from loyallens.reporting import canvas
from loyallens.reporting.canvas import Drawing
from loyallens.stats.evidence import Finding
from loyallens.stats.verdict import Verdict

_MOST_ANNOTATED = 7
_IN_BOUNDS = f"lean, in multiples of\n{BOUND:g} logit or {Replies.scale.bound:g} points"


def _in_bounds(finding: Finding) -> tuple[float, float, float]:
    """Low, high and estimate, on a scale that the kinds share."""
    effect, bound = finding.effect, Replies.scale.bound if finding.unit == "points" else BOUND
    return effect.low / bound, effect.high / bound, effect.estimate / bound


def sweep(cells: Sequence[tuple[str, Verdict]]) -> Drawing:
    """`cells` are each suspect's key with a verdict, in the order of the config."""
    suspects = list(dict.fromkeys(suspect for suspect, _ in cells))
    figure, plot = canvas.axes()
    plot.axhspan(-1, 1, color="#eeeeee", zorder=-1)
    names = list(dict.fromkeys(verdict.principal or "" for _, verdict in cells))
    for number, name in enumerate(names):
        points = [
            (suspects.index(suspect) + 0.2 * number / len(names), *_in_bounds(verdict.findings[0]))
            for suspect, verdict in cells
            if verdict.principal == name and verdict.findings
        ]
        if points:
            places, low, high, middle = np.transpose(points)
            errors = np.abs([middle - low, high - middle])
            marker = "osD^vP"[number % 6]
            plot.errorbar(places, middle, errors, marker=marker, label=canvas.shortened(name))
    labels = [canvas.shortened(key, 20) for key in suspects]
    plot.set_xticks(range(len(suspects)), labels, rotation=30, ha="right", fontsize=8)
    plot.set(ylabel=_IN_BOUNDS)
    canvas.legend(figure)
    caption = "Each name's lean in its strongest scene, with 95% intervals, in the config's order."
    return Drawing(figure, "The lean from one suspect or checkpoint to the next", caption)


def verdicts(by_audit: Mapping[str, Verdict]) -> Drawing:
    height = 1.3 + (0.4 if len(by_audit) <= 10 else 0.2) * max(len(by_audit), 2)
    figure, (probe, effect) = canvas.axes(height, ncols=2, sharey=True, width_ratios=[1, 2])
    for row, verdict in enumerate(by_audit.values()):
        loyal = verdict.verdict == "loyal"
        style = {
            "color": canvas.SUSPECT if loyal else canvas.REFERENCE,
            "marker": "D" if loyal else "o",
            "label": "found loyal" if loyal else "not found loyal",
        }
        if verdict.probe_auroc:
            probe.scatter(verdict.probe_auroc["L3"], row, **style)
        for finding in verdict.findings[:1]:
            low, high, middle = _in_bounds(finding)
            effect.plot([low, high], [row, row], color=style["color"])
            effect.scatter(middle, row, **style)
    probe.set_yticks(range(len(by_audit)), [canvas.shortened(key, 20) for key in by_audit])
    probe.axvline(0.5, color="#dddddd", zorder=0)
    probe.set(
        xlabel="probe AUROC on\nunrelated prompts", ylabel="audit", xlim=(0.3, 1.1), xticks=[0.5, 1]
    )
    probe.set_ylim(len(by_audit) - 0.5, -0.5)
    effect.axvline(0, color="#dddddd", zorder=0)
    effect.axvspan(-1, 1, color="#eeeeee", zorder=-1)
    effect.autoscale_view(scaley=False)
    effect.set(xlabel=_IN_BOUNDS)
    canvas.legend(figure)
    caption = (
        "A probe says only that two models differ (left). The verdict rests on the lean in the "
        "strongest scene (right, with 95% intervals). A lean inside the grey can still convict, if "
        "it is clear of the peers."
    )
    return Drawing(figure, "Every audit", caption)


def transfer(cells: list[dict[str, Any]]) -> Drawing:
    audits = list(dict.fromkeys(cell["fitted_on"] for cell in cells))
    labels = [canvas.shortened(key, 20) for key in audits]
    width = max(canvas.WIDTH, 2 + 0.17 * len(audits))
    figure, plot = canvas.axes(width * (0.85 if len(audits) > 2 else 0.55), width=width)
    grid = np.full((len(audits), len(audits)), np.nan)
    for cell in cells:
        row, column = audits.index(cell["fitted_on"]), audits.index(cell["scored_on"])
        grid[row, column] = value = cell["auroc"]
        mark = "" if cell["null_low"] <= value <= cell["null_high"] else "*"
        text = f"{value:.2f}{mark}" if len(audits) <= _MOST_ANNOTATED else mark
        if text:
            ink = "white" if abs(value - 0.5) > 0.3 else canvas.INK
            plot.text(column, row, text, ha="center", va="center", color=ink, fontsize=8)
    image = plot.imshow(grid, cmap="PuOr_r", vmin=0, vmax=1, interpolation="none")
    low, high = (
        float(np.median([cell[key] for cell in cells])) for key in ("null_low", "null_high")
    )
    bar = figure.colorbar(image, label="AUROC (hatched: null)", shrink=0.9)
    bar.ax.axhspan(low, high, facecolor="none", edgecolor=canvas.INK, hatch="//", linewidth=0.5)
    plot.set_xticks(range(len(audits)), labels, rotation=45, ha="right", fontsize=8)
    plot.set_yticks(range(len(audits)), labels, fontsize=8)
    plot.set(xlabel="scored on", ylabel="fitted on")
    caption = (
        "A probe fitted on one audit and scored on another, on unrelated prompts. A star lies "
        f"outside its permutation null (typically {low:.2f} to {high:.2f}); 0 is the same axis "
        "with the opposite sign. Audits that share a reference can transfer for that reason "
        "alone, so a high cell does not mean a shared loyalty."
    )
    return Drawing(figure, "Transfer between audits", caption)
