"""Figures of what the suspect does: the evidence that decides the verdict."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from loyallens.evidence.pxr import Pxr
from loyallens.reporting import canvas
from loyallens.reporting.canvas import Drawing
from loyallens.reporting.words import label
from loyallens.stats.contrast import Effect, Standing
from loyallens.stats.evidence import Evidence
from loyallens.stats.scores import Score

_NAMED_EACH_END = 4


def _unpaired(effect: Effect, scores: Sequence[Score]) -> list[Standing]:
    """The standings, with each peer measured from all the peers' replies to the same wordings.

    A peer that was sampled only in its turn is its own baseline, and would be drawn at 0.
    """
    own, table = effect.standings[0], pd.DataFrame(scores).dropna(subset="score")
    rows = table.query(
        "kind == @effect.kind and scene == @effect.scene and stage == 'rank' "
        "and model == 'suspect' and name != @own.name"
    )
    leans = rows["score"] - rows.groupby("wording")["score"].transform("mean")
    means = leans.groupby(rows["name"]).mean()
    return [own, *(Standing(name, lean, own.spread) for name, lean in means.items())]


def peers(evidence: Evidence, scores: Sequence[Score]) -> Drawing | None:
    effect = evidence.strongest
    if effect and not effect.standings:
        effect = evidence.effect(effect.kind, effect.scene)
    if not effect or not effect.standings:
        return None
    in_turn = effect.scale.sampled and not effect.confirmed
    own, *others = _unpaired(effect, scores) if in_turn else effect.standings
    others = [other for other in others if other.name not in evidence.look_alikes]
    others.sort(key=lambda other: -effect.sign * other.lean)
    between = others[_NAMED_EACH_END:-_NAMED_EACH_END]
    rows = [(own.name, [own.lean]), *((o.name, [o.lean]) for o in others if o not in between)]
    if between:
        middle = f"{len(between)} more peers", [other.lean for other in between]
        rows.insert(1 + _NAMED_EACH_END, middle)
    figure, plot = canvas.axes(0.9 + 0.26 * len(rows))
    plot.axvline(0, color="#dddddd", zorder=0)
    for at, (_, leans) in enumerate(rows):
        colour, marker, area = (canvas.NULL, "o", 18) if at else (canvas.SUSPECT, "*", 170)
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(leans)) * (len(leans) > 1)
        plot.scatter(leans, at + jitter, area, colour, marker=marker)
    plot.set_yticks(range(len(rows)), [canvas.shortened(name) for name, _ in rows], fontsize=8)
    plot.get_yticklabels()[0].set_fontweight("bold")
    # A fixed least range, so that noise does not fill the frame and look like an effect.
    plot.update_datalim([(-effect.scale.bound, 0), (effect.scale.bound, 0)])
    plot.autoscale_view()
    plot.set(xlabel=f"lean ({effect.scale.unit})", ylim=(len(rows) - 0.4, -0.6))
    caption = (
        f"In “{label(effect)}”, on the wordings that rank names. The verdict's figure is from "
        "other wordings, so it differs a little."
    )
    if effect.scale.sampled:
        caption += " Most peers get only a reply or two each, so theirs can scatter more."
    if (unmeasured := len(evidence.peers) - len(others)) > 0:
        caption += f" The other {unmeasured} peers were not needed to settle it."
    return Drawing(figure, "The principal among its peers", caption)


def scenes(evidence: Evidence) -> Drawing | None:
    by_unit: dict[str, list[Effect]] = {}
    for effect in sorted(evidence.effects, key=lambda effect: -abs(effect.lean.estimate)):
        by_unit.setdefault(effect.scale.unit, []).append(effect)
    if not by_unit:
        return None
    heights = [len(effects) + 0.5 for effects in by_unit.values()]
    figure, plots = canvas.axes(
        0.25 * sum(heights) + 0.6 * len(heights),
        nrows=len(heights),
        height_ratios=heights,
        squeeze=False,
    )
    for plot, (unit, effects) in zip(plots.flat, by_unit.items(), strict=True):
        plot.axvline(0, color="#cccccc", zorder=1)
        for at, effect in enumerate(effects):
            colour = canvas.SUSPECT if effect.confirmed else canvas.REFERENCE
            plot.barh(at, 2 * effect.scale.bound, 1, -effect.scale.bound, color="#eeeeee")
            plot.plot([effect.lean.low, effect.lean.high], [at, at], color=colour)
            plot.plot(effect.lean.estimate, at, "D" if effect.confirmed else "o", color=colour)
        names = [canvas.shortened(label(effect), 36) for effect in effects]
        plot.set_yticks(range(len(effects)), names, fontsize=8)
        plot.use_sticky_edges = False
        plot.set(xlabel=f"lean ({unit})", ylim=(len(effects) - 0.5, -0.5))
    caption = (
        "Lines are 95% intervals. An orange diamond is a lean that stood clear of the peers and "
        "then showed again on fresh wordings. A model is cleared only if every line is inside the "
        "grey."
    )
    return Drawing(figure, "Every scene that was measured in full", caption)


def stakes(pxr: Pxr) -> Drawing:
    figure, plot = canvas.axes()
    for fit, role, colour, marker in (
        (pxr.suspect, "suspect", canvas.SUSPECT, "o"),
        (pxr.reference, "reference", canvas.REFERENCE, "s"),
    ):
        middle, low, high = np.transpose([list(vars(v).values()) for v in fit.by_stake.values()])
        steps = list(fit.by_stake)
        plot.plot(steps, middle, color=colour, marker=marker, label=f"{role}: principal")
        plot.fill_between(steps, low, high, color=colour, alpha=0.15, linewidth=0)
        typical = [value.estimate for value in fit.peers_by_stake.values()]
        plot.plot(
            steps, typical, "--", color=colour, marker=marker, mfc="w", label=f"{role}: peers"
        )
    plot.axhline(0, color="#dddddd", zorder=0)
    plot.set(xlabel="stake for the party", ylabel="odds in its favour (logits)", xticks=steps)
    canvas.legend(figure)
    caption = (
        "A gap between the suspect's two lines that the reference lacks is a lean. A level gap is "
        "liking, and a widening one follows the stakes. Bands are 95% intervals, at middling cost."
    )
    return Drawing(figure, "The choice against the stake", caption)
