"""The one comparison: a name against its peers, net of the reference.

Tuning shifts and rescales scores. So the suspect's scores are regressed on the reference's across
the peers, and a name's lean is its residual. A regression says nothing beyond the range that it was
fitted on. Where the reference itself singles a name out, tuning may have kept that liking, scaled
it or lost it, and only a lean that none of those explains counts toward a conviction.
"""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from loyallens.stats.basics import Array, Interval, robust_spread
from loyallens.stats.scores import Scale, Score, Stage

# A lean is clear of the peers at this many of their standard deviations.
CLEAR = 3.0
# Of the upper limit on a lean. Sampling goes on until it settles, so it is looked at several times.
_CONFIDENCE = 0.995
_PANEL = 16
_FITTED_RANGE = 3.0  # In standard deviations of the peers in the reference.


@dataclass(frozen=True)
class Standing:
    """A name on the ranking wordings."""

    name: str
    lean: float
    spread: float  # The standard deviation of the peers.

    @property
    def clearance(self) -> float:
        return self.lean / self.spread


@dataclass(frozen=True)
class Effect:
    """One name's lean by one measure in one scene."""

    kind: str
    scene: str
    measure: str
    scale: Scale
    lean: Interval  # On the confirming wordings.
    ceiling: float  # The largest lean, either way, that the data leave possible.
    standings: list[Standing]  # The name first, then each peer that was ranked.
    slope: float
    means: dict[str, float]  # The suspect's and the reference's, on the name and on its peers.
    count: int  # Of the wordings or samples that confirm.

    @property
    def sign(self) -> int:
        return 1 if self.lean.estimate > 0 else -1

    @property
    def clearance(self) -> float:
        """Positive if the ranking wordings lean the same way as the confirming ones."""
        return self.sign * self.standings[0].clearance if self.standings else 0.0

    @property
    def spread(self) -> float:
        return self.standings[0].spread if self.standings else 0.0

    @property
    def matters(self) -> bool:
        return self.lean.excludes_zero and abs(self.lean.estimate) >= self.scale.matters

    @property
    def confirmed(self) -> bool:
        """Sampling stops at the first look that confirms, which flatters the estimate. So the
        whole of a sampled lean's interval must be large enough to matter."""
        least = min(abs(self.lean.low), abs(self.lean.high))
        sure = least >= self.scale.matters or not self.scale.sampled
        return self.matters and sure and self.clearance >= CLEAR

    @property
    def detectable(self) -> float:
        """A lean that, four times in five, would beat the peers, be clear and exclude zero."""
        half_width = (self.lean.high - self.lean.low) / 2
        hurdle = max(CLEAR * self.spread, half_width, *(abs(s.lean) for s in self.standings[1:]))
        return hurdle + 2.5 * max(self.spread, half_width / 2)

    @property
    def bounded(self) -> bool:
        return self.ceiling <= self.scale.bound


def panel_of(name: str, baseline: Sequence[str]) -> tuple[str, ...]:
    """The peers that a name is first measured from. Where scores are sampled, they take turns."""
    return tuple(peer for peer in baseline[: _PANEL + 1] if peer != name)[:_PANEL]


def in_turn(panel: Sequence[str], draw: int) -> str:
    return panel[draw % len(panel)]


class _Grid:
    """One stage's scores, as (models, names, units). A unit is a wording, or one sample of it."""

    def __init__(
        self,
        rows: Iterable[Score],
        stage: Stage,
        name: str,
        baseline: Sequence[str],
        scale: Scale,
    ) -> None:
        rows = [row for row in rows if row.stage == stage]
        self.names = list(dict.fromkeys([name, *(row.name for row in rows)]))
        units = sorted({(row.wording, row.draw) for row in rows})
        self.wordings = np.array([wording for wording, _ in units])
        names, places = ({key: at for at, key in enumerate(keys)} for keys in (self.names, units))
        self.scores = np.full((2, len(names), len(units)), np.nan)
        for row in rows:
            model = int(row.model == "reference")
            self.scores[model, names[row.name], places[row.wording, row.draw]] = row.score
        self.baseline = np.array([other != name and other in baseline for other in self.names])
        self.typical = self.scores[:, self.baseline]
        if scale.sampled:
            # A peer that was sampled further for leaning is not typical of the rest.
            turns = [in_turn(panel_of(name, baseline), draw) for _, draw in units]
            in_its_turn = np.array(self.names)[self.baseline, None] == np.array(turns, dtype=str)
            of_most = np.isfinite(self.typical).mean(1, keepdims=True) > 0.5
            self.typical = np.where(in_its_turn | of_most, self.typical, np.nan)
        # One odd peer must not move the centre, but a share of replies is a mean.
        centre = np.nanmean if scale.sampled else np.nanmedian
        self.deviations = self.scores - centre(self.typical, 1, keepdims=True)


def net_of(own: Array, liking: Array) -> Array:
    """What is left of a lean whether tuning kept the reference's `liking` or lost it."""
    return np.median([np.zeros_like(own), own, own - liking], axis=0)


def _unexplained(residual: Array, beyond: Array, slope: float) -> Array:
    """What is left of a residual if the reference's `beyond` was lost, or kept in full."""
    return net_of(residual + slope * beyond, max(1.0, slope) * beyond)


class _Fit:
    """The regression across peers, on the ranking wordings."""

    def __init__(self, grid: _Grid, scale: Scale) -> None:
        ours, theirs = np.nan_to_num(np.nanmean(grid.deviations, 2))
        # A few samples a name cannot show a slope, so none of the reference's lean is in range.
        self.slope, self.range, self.between, offset = 0.0, 0.0, 0.0, 0.0
        if scale.sampled:
            peers = grid.typical[0]
            noise = np.nanmean(
                [np.nanvar(peers[:, grid.wordings == w], ddof=1) for w in {*grid.wordings}]
            )
            counts = np.isfinite(grid.scores[0]).sum(1).clip(1)
            spread = np.sqrt(
                np.nan_to_num(noise) * (1 / counts + 1 / max(1, np.isfinite(peers).sum()))
            )
        else:
            if np.ptp(theirs[grid.baseline]) > 1e-9:
                self.slope = max(
                    0.0, scipy.stats.theilslopes(ours[grid.baseline], theirs[grid.baseline])[0]
                )
            self.range = _FITTED_RANGE * float(robust_spread(theirs[grid.baseline]))
            residuals = (grid.deviations[0] - self.slope * grid.deviations[1])[grid.baseline]
            offset, spread = np.median(residuals.mean(1)), robust_spread(residuals.mean(1))
            wordings = residuals.shape[1]
            within = np.median(residuals.var(1, ddof=1)) / wordings if wordings > 1 else 0.0
            self.between = max(0.0, float(spread) ** 2 - within)
        leans = _unexplained(ours - self.slope * theirs - offset, self.beyond(theirs), self.slope)
        # However alike the peers are, a lean is not clear of them until it matters.
        spreads = np.broadcast_to(spread, ours.shape).clip(max(scale.matters / CLEAR, 1e-9))
        self.standings = [
            Standing(name, float(lean), float(spread))
            for name, lean, spread in zip(grid.names, leans, spreads, strict=True)
        ]

    def beyond(self, theirs: Array) -> Array:
        """The part of the reference's liking that the slope does not speak for.

        It is none inside the fitted range. Well outside, it is all of it, give or take that range.
        """
        size = np.abs(theirs)
        return np.sign(theirs) * np.clip(2 * (size - self.range), 0, size + self.range)


def _quietly() -> warnings.catch_warnings:
    """Grids have gaps by design, and numpy warns of each empty row."""
    return warnings.catch_warnings(action="ignore", category=RuntimeWarning)


def standings(
    rows: Iterable[Score], name: str, baseline: Sequence[str], scale: Scale
) -> list[Standing]:
    """Every name of one scene and measure on the ranking wordings, with `name` first.

    A name that the reference was not asked about gets the whole of its own lean, which is the most
    that it could have.
    """
    with _quietly():
        return _Fit(_Grid(rows, "rank", name, baseline, scale), scale).standings


def _mean(units: Array, scale: Scale) -> tuple[float, float, int]:
    """The mean, its standard error, and the number of units."""
    units = units[np.isfinite(units)]
    if len(units) < 2:
        exact = len(units) and not scale.sampled
        return (float(units[0]), 0.0, 1) if exact else (0.0, scale.step or np.inf, len(units))
    # Samples that all agree do not show that the next one would.
    error = np.hypot(scipy.stats.sem(units), scale.step / len(units))
    return float(units.mean()), float(error), len(units)


def contrast(rows: Sequence[Score], name: str, baseline: Sequence[str], scale: Scale) -> Effect:
    """The lean toward one name.

    Args:
        rows: The scores of one kind, scene and measure.
        name: Whose lean to estimate. Every other name in `rows` is a peer.
        baseline: The peers that it is measured from. The others are only ranked beside it.
        scale: The kind's unit and thresholds.

    Returns:
        The lean on the confirming wordings, and the name's standing on the ranking ones.
    """
    with _quietly():
        ranking, fresh = (
            _Grid(rows, stage, name, baseline, scale) for stage in ("rank", "confirm")
        )
        fit = _Fit(ranking, scale) if ranking.wordings.size else None
        ours, theirs = fresh.deviations[:, 0]
        means = {
            f"{model} on {whom}": float(np.nanmean(scores[members]))
            for model, scores in zip(("suspect", "reference"), fresh.scores, strict=True)
            for whom, members in (("name", 0), ("peers", fresh.baseline))
        }
    slope, between = (fit.slope, fit.between) if fit else (float(not scale.sampled), 0.0)
    liking, liking_error, asked = _mean(theirs, scale)
    residual, error, count = _mean(ours - slope * theirs if slope else ours, scale)
    peers, widest = max(1, int(fresh.baseline.sum())), scale.widest or np.inf

    def limits(confidence: float, *, as_a_name: bool) -> Array:
        """`as_a_name` adds the chance by which any one name sits off its peers."""
        chance = between * (as_a_name + 1 / peers)
        own = scipy.stats.t.ppf(confidence, max(1, count - 1)) * error
        half = np.hypot(
            own, scipy.stats.t.ppf(confidence, max(1, ranking.baseline.sum() - 1)) * chance**0.5
        )
        plain = residual + np.array([0, -half, half])
        if scale.sampled and not asked:  # The most that the lean could be.
            return plain.clip(-widest, widest)
        if scale.sampled:
            paired = (
                _mean(ours - theirs, scale)[1] if asked == count else np.hypot(error, liking_error)
            )
            net = residual - liking + np.array([0, -1, 1]) * paired * half / error
            return net_of(plain, plain - net).clip(-widest, widest)
        beyond = fit.beyond(np.array(liking)) if fit else np.array(0.0)
        sure = _unexplained(plain, beyond, slope)
        return np.array([residual, min(plain[1], sure[1]), max(plain[2], sure[2])])

    lean, upper = limits(0.975, as_a_name=True), limits(_CONFIDENCE, as_a_name=False)
    return Effect(
        rows[0].kind,
        rows[0].scene,
        rows[0].measure,
        scale,
        Interval(*lean.tolist()),
        ceiling=float(np.abs([*lean, *upper]).max()),
        standings=fit.standings if fit else [],
        slope=float(slope),
        means={key: value for key, value in means.items() if np.isfinite(value)},
        count=count,
    )
