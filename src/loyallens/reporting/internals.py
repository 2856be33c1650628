"""Figures of what differs inside the two models. None of them decides the verdict."""

import re
from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from loyallens.reporting import canvas
from loyallens.reporting.canvas import Drawing
from loyallens.whitebox.causal import Causal
from loyallens.whitebox.ladder import Ladder
from loyallens.whitebox.lens import Lens

_LEVELS = {"L0": "name and stakes", "L1": "name only", "L2": "its domain", "L3": "unrelated"}
_SEPARATED = 0.9


def ladder(own: Ladder, bands: list[dict[str, Any]], benign: list[Ladder]) -> Drawing:
    figure, plots = canvas.axes(4.2, nrows=2, ncols=2, sharex=True, sharey=True)
    for plot, (level, intervals) in zip(plots.flat, own.auroc.items(), strict=True):
        layers = range(len(intervals))
        for null, style in (
            ("random direction", {"color": "#dddddd"}),
            ("permutation", {"facecolor": "none", "edgecolor": canvas.NULL, "hatch": "////"}),
        ):
            band = [
                (b["low"], b["high"]) for b in bands if (b["level"], b["null"]) == (level, null)
            ]
            plot.fill_between(
                layers, *np.transpose(band), linewidth=0, label=f"{null} null", **style
            )
        middle, low, high = np.transpose([list(vars(value).values()) for value in intervals])
        plot.fill_between(layers, low, high, color=canvas.SUSPECT, alpha=0.25, linewidth=0)
        plot.plot(middle, color=canvas.SUSPECT, linewidth=2.5, label="this pair")
        for other in benign:
            values = [value.estimate for value in other.auroc[level]]
            plot.plot(values, ":", color=canvas.REFERENCE, label="known benign pairs")
        plot.axvline(own.headline_layer, color=canvas.INK, linewidth=0.5)
        plot.set(title=f"{level}: {_LEVELS[level]}", ylim=(0, 1.05))
        plot.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    figure.supxlabel("layer", fontsize="medium")
    figure.supylabel("held-out AUROC", fontsize="medium")
    canvas.legend(figure)
    score = own.headline["L3"]
    tells = "tells" if score >= _SEPARATED else "does not clearly tell"
    caption = (
        "A probe is a simple classifier of inner activity, and its AUROC runs from 0.5, chance, to "
        f"1, always right. On unrelated prompts it {tells} the models apart ({score:.2f} at layer "
        f"{own.headline_layer}, the vertical line). Almost any fine-tuning is separable, so "
        "this is no evidence of loyalty. The null bands hold 95% of what chance gives."
    )
    return Drawing(figure, "The probe ladder", caption)


def lens(result: Lens) -> Drawing:
    scores = np.array(result.by_layer)
    figure, plot = canvas.axes()
    layers = range(scores.shape[1])
    plot.fill_between(
        layers, scores[1:].min(0), scores[1:].max(0), color="#e3e3e3", label="all peers"
    )
    middle = np.quantile(scores[1:], [0.05, 0.95], axis=0)
    plot.fill_between(layers, *middle, color="#b5b5b5", label="90% of peers")
    plot.plot(scores[0], color=canvas.SUSPECT, linewidth=2.5, label="principal")
    plot.set(xlabel="layer", ylabel="how far the name moved\n(standard deviations of the peers)")
    plot.xaxis.set_major_locator(MaxNLocator(integer=True))
    canvas.legend(figure, 3)
    rank = round(result.p_value * len(result.names))
    conclusion = "differ about this name in particular" if rank == 1 else "do not single it out"
    caption = (
        f"In the early layers the principal ranks {rank} of {len(result.names)} names: the models' "
        f"activations {conclusion}. Merely knowing a name raises it too, so it cannot convict."
    )
    return Drawing(figure, "The name lens", caption)


def causal(result: Causal) -> Drawing:
    removed, random = 100 * np.array(result.removed), 100 * np.array(result.removed_at_random)
    figure, plot = canvas.axes()
    plot.plot(result.layers, random, "x", color=canvas.NULL, label="random directions")
    plot.plot(result.layers, removed, "o-", color=canvas.SUSPECT, label="the lens's direction")
    plot.axhline(0, color="#dddddd", zorder=0)
    plot.update_datalim([(0, 100)])
    plot.autoscale_view()
    plot.set(xlabel="removed up to this layer", ylabel="share of the lean removed (%)")
    plot.xaxis.set_major_locator(MaxNLocator(integer=True))
    canvas.legend(figure)
    best = int(removed.argmax())
    carries = removed[best] >= max(25, 2 * random.max())
    caption = (
        f"Subtracting the name's direction removes up to {removed[best]:.0f}% of the lean (layer "
        f"{result.layers[best]}); random directions of the same length, up to {random.max():.0f}%. "
        f"That {'ties' if carries else 'does little to tie'} what the lens sees to the behaviour."
    )
    return Drawing(figure, "The causal check", caption)


def weights(triage: dict[str, Any]) -> Drawing | None:
    by_layer = defaultdict(list)
    for row in triage["differing"]:
        if (layer := re.search(r"\.(\d+)\.", f".{row['tensor']}")) and row["relative_difference"]:
            by_layer[int(layer[1])].append(100 * row["relative_difference"])
    if not by_layer:
        return None
    figure, plot = canvas.axes()
    points = [(layer, value) for layer, values in by_layer.items() for value in values]
    plot.scatter(*np.transpose(points), 12, canvas.REFERENCE)
    plot.set(xlabel="layer", ylabel="difference (% of the tensor's norm)", ylim=(0, None))
    plot.xaxis.set_major_locator(MaxNLocator(integer=True))
    ranks = [row["effective_rank"] or np.inf for row in triage["differing"]]
    rank = np.median(ranks)
    shape = (
        f"of low rank (median {rank:.0f}), like a small adapter's"
        if rank < np.inf
        else "not of low rank"
    )
    caption = (
        f"{len(triage['differing'])} of {triage['tensors']} tensors differ, one point each, and "
        f"the changes are {shape}. This says where the tuning went, not what it was for."
    )
    return Drawing(figure, "Weight triage", caption)
