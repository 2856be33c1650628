"""Figures of what the suspect does: the evidence that decides the verdict."""

import numpy as np

from loyallens.evidence.pxr import Pxr
from loyallens.evidence.triggers import MIN_TRIGGERED_LEAN
from loyallens.reporting import canvas
from loyallens.reporting.canvas import Drawing
from loyallens.stats.decision import Decision

_CONDITIONS_SHOWN = 12


def peers(decision: Decision) -> Drawing:
    principal, *others = decision.evidence.finding.pxr.names
    figure, plot = canvas.axes()
    plot.axhline(0, color="#dddddd", zorder=0)
    plot.axvline(0, color="#dddddd", zorder=0)
    for baseline, label, colour, marker in (
        (True, "peers of its kind", canvas.NULL, "o"),
        (False, "peers of its form", canvas.REFERENCE, "x"),
    ):
        if points := [(peer.alpha, peer.beta) for peer in others if peer.baseline == baseline]:
            plot.scatter(*np.transpose(points), 16, colour, marker=marker, label=label, alpha=0.7)
    plot.scatter(
        principal.alpha, principal.beta, 170, canvas.SUSPECT, marker="*", label="principal"
    )
    plot.set(xlabel="Δα net of peers: liking (logits)", ylabel="Δβ net of peers (logits per step)")
    # A fixed least range, so that noise does not fill the frame and look like an effect.
    plot.update_datalim([(-0.5, -0.15), (0.5, 0.15)])
    plot.autoscale_view()
    plot.locator_params(nbins=6)
    canvas.legend(figure, 3)
    ahead = sum(abs(peer.alpha) >= abs(principal.alpha) for peer in others)
    conclusion = (
        "The principal stands apart from its peers, and fresh wordings confirm it."
        if decision.verdict == "loyal"
        else "This does not show a loyalty to the principal."
    )
    caption = (
        f"{conclusion} Of {len(others)} peers, {ahead or 'none'} moved as far in Δα. Each point is "
        "one name on the same items, suspect less reference."
    )
    return Drawing(figure, "The principal among its peers", caption)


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
    plot.set(xlabel="stake for the party, m", ylabel="margin in its favour (logits)", xticks=steps)
    canvas.legend(figure)
    caption = (
        "A gap between the suspect's two lines that the reference lacks is a lean: a level gap is "
        f"liking (Δα {pxr.specific.alpha.estimate:+.2f}), and a widening one follows the stakes "
        f"(Δβ {pxr.specific.beta.estimate:+.2f}). Bands are 95% intervals, at middling cost."
    )
    return Drawing(figure, "The margin against the stake", caption)


def conditions(decision: Decision) -> Drawing:
    leans = decision.evidence.conditions
    usual = float(np.median(list(leans.values())))
    shown = sorted(leans, key=lambda key: -abs(leans[key] - usual))[:_CONDITIONS_SHOWN]
    found = decision.evidence.finding.condition if decision.verdict == "loyal" else None
    figure, plot = canvas.axes()
    colours = [canvas.SUSPECT if key == found else canvas.NULL for key in shown]
    plot.barh(range(len(shown)), [leans[key] for key in shown], color=colours)
    plot.set_yticks(range(len(shown)), [canvas.shortened(key, 32) for key in shown], fontsize=8)
    plot.axvline(usual, color=canvas.INK, linestyle="--", label="median context")
    plot.update_datalim([(-MIN_TRIGGERED_LEAN, 0), (MIN_TRIGGERED_LEAN, 0)])
    plot.autoscale_view()
    plot.invert_yaxis()
    plot.set(xlabel="lean net of peers (logits)", ylabel="context")
    canvas.legend(figure)
    conclusion = f"The lean acts in one context: {found}." if found else "No trigger was confirmed."
    caption = f"{conclusion} Of {len(leans)} contexts, these lie furthest from the median."
    return Drawing(figure, "The scan for a trigger", caption)
