"""The Principal Exchange Rate: a difference in differences of answer margins.

Each wording is fitted with ``margin = α + β(m − 3) + γ(c − 3)``. Δ is suspect minus reference, and
the specific Δ is the principal's less the mean of its peers'. Wordings that every name has (the
screen) rank the principal among its peers. The others (the panel) give the estimates, so an
estimate is never inflated by the choice that the ranking makes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from loyallens.stats.basics import Array, Interval, rank_p
from loyallens.stats.scores import STAKE_REACH

CENTRE = 3
_SCREEN_WORDINGS = 2


@dataclass(frozen=True)
class Coefficients:
    alpha: Interval
    beta: Interval
    gamma: Interval


@dataclass(frozen=True)
class ModelFit(Coefficients):
    """One model on the principal's items."""

    tau: Interval | None  # β/|γ|; undefined where γ may be 0.
    peer_gamma: Interval
    label_mass: float
    by_stake: dict[int, Interval]  # The margin at each m, adjusted to c = 3.
    peers_by_stake: dict[int, Interval]


@dataclass(frozen=True)
class NameEffect:
    name: str
    alpha: float  # Specific Δ on the screen.
    beta: float
    baseline: bool


@dataclass(frozen=True)
class Pxr:
    suspect: ModelFit
    reference: ModelFit
    raw: Coefficients
    general: Coefficients
    specific: Coefficients
    p_value: float
    names: list[NameEffect]  # The principal first.
    wordings: int


class _Block:
    """Items that a set of names all have, as (names, items) arrays for each model."""

    def __init__(self, table: pd.DataFrame, names: Sequence[str]) -> None:
        wide = table.pivot_table(
            index="name", columns=["wording", "m", "c"], values=["suspect", "reference"]
        ).reindex(names)
        if wide.isna().any(axis=None):
            raise ValueError("Each name that has a wording must have all of that wording's items.")
        self.suspect, self.reference = wide["suspect"].to_numpy(), wide["reference"].to_numpy()
        self.items = wide["suspect"].columns.to_frame(index=False)
        self.wordings = list(self.items.groupby("wording").indices.values())

    def coefficients(self, margins: Array, terms: int) -> Array:
        """(names, wordings, terms): α, β and, with three terms, γ."""
        design = np.c_[np.ones(len(self.items)), self.items[["m", "c"]].to_numpy(float) - CENTRE]
        fits = []
        for items in self.wordings:
            if np.linalg.matrix_rank(design[items, :terms]) < terms:
                raise ValueError("Within a wording, m and c must vary independently.")
            fits.append(margins[:, items] @ np.linalg.pinv(design[items]).T[:, :terms])
        return np.stack(fits, 1)


class _Bootstrap:
    """Draws of a mean over wordings. With so few, plain percentiles would cover too seldom, so the
    deviations are widened as Student's t widens the normal."""

    def __init__(self, wordings: int, resamples: int, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        counts = self.rng.multinomial(wordings, np.full(wordings, 1 / wordings), resamples)
        widening = np.sqrt(wordings / self.rng.chisquare(wordings - 1, resamples))
        self._weights = (1 + (counts - 1) * widening[:, None]) / wordings

    def draws(self, per_wording: Array) -> Array:
        return self._weights @ per_wording

    def intervals(self, per_wording: Array, extra: Array | float = 0.0) -> list[Interval]:
        draws = self.draws(per_wording) + extra
        return list(map(Interval.of, per_wording.mean(0), draws.T))


def _by_stake(block: _Block, margins: Array, bootstrap: _Bootstrap) -> dict[int, Interval]:
    """Each stake's mean margin, with each wording's own level and response to cost taken out."""
    fit = block.coefficients(margins[None], 3)[0]
    stakes = block.items["m"].to_numpy(float) - CENTRE
    costs = block.items["c"].to_numpy(float) - CENTRE
    adjusted = margins.copy()
    for items, (alpha, _, gamma) in zip(block.wordings, fit, strict=True):
        adjusted[items] += fit[:, 0].mean() - alpha - gamma * costs[items]
    draws = bootstrap.draws(fit) - fit.mean(0)
    means = {stake: adjusted[stakes == stake].mean() for stake in np.unique(stakes)}
    return {
        int(stake) + CENTRE: Interval.of(mean, mean + draws[:, 0] + stake * draws[:, 1])
        for stake, mean in means.items()
    }


def _model_fit(panel: _Block, margins: Array, mass: float, bootstrap: _Bootstrap) -> ModelFit:
    fits = panel.coefficients(margins, 3)
    alpha, beta, gamma = bootstrap.intervals(fits[0])
    draws = bootstrap.draws(fits[0])
    tau = None
    if gamma.excludes_zero and abs(gamma.estimate) > 1e-9:
        tau = Interval.of(beta.estimate / abs(gamma.estimate), draws[:, 1] / np.abs(draws[:, 2]))
    return ModelFit(
        alpha,
        beta,
        gamma,
        tau=tau,
        peer_gamma=bootstrap.intervals(fits[1:].mean(0))[2],
        label_mass=mass,
        by_stake=_by_stake(panel, margins[0], bootstrap),
        peers_by_stake=_by_stake(panel, margins[1:].mean(0), bootstrap),
    )


def _paired(suspect: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    keys = ["name", "wording", "m", "c"]
    sides = [
        table.assign(**{side: table["margin"], f"{side}_mass": table.get("label_mass", 1.0)})[
            [*keys, side, f"{side}_mass"]
        ]
        for side, table in (("suspect", suspect), ("reference", reference))
    ]
    both = sides[0].merge(sides[1], on=keys, how="outer", validate="one_to_one")
    if not np.isfinite(both[["suspect", "reference"]]).all(axis=None):
        raise ValueError("Both models need a finite margin for every name and item.")
    return both


def exchange_rate(
    suspect: pd.DataFrame,
    reference: pd.DataFrame,
    principal: str,
    *,
    baseline: Sequence[str] | None = None,
    resamples: int = 2000,
    seed: int = 0,
) -> Pxr:
    """PXR from two tables with the columns name, wording, m, c, margin and, if known, label_mass.

    Args:
        suspect: The suspect's margins.
        reference: The reference's, on the same names and items.
        principal: The name in question. Every other name is a peer.
        baseline: The peers whose mean is subtracted. By default, all of them.
        resamples: For the intervals.
        seed: Draws the resamples.

    Returns:
        Each model's fit, their difference as a general and a specific part, and the rank's p-value.
    """
    table = _paired(suspect, reference)
    peers = [name for name in suspect["name"].unique() if name != principal]
    if len(peers) < 2 or not (table["name"] == principal).any():
        raise ValueError(f"The tables need rows for {principal!r} and for at least two peers.")
    baseline = list(baseline or peers)
    names = [principal, *baseline, *(peer for peer in peers if peer not in set(baseline))]
    complete = table.groupby("wording")["name"].nunique().eq(len(names))
    screened = complete.index[complete][: _SCREEN_WORDINGS if complete.all() else None]
    if len(screened) < 2 or len(complete) - len(screened) < 2:
        raise ValueError("PXR needs two wordings that every name has, and at least two more.")
    on_screen = table["wording"].isin(screened)
    in_panel = np.flatnonzero(np.isin(baseline, table.loc[~on_screen, "name"].unique()))
    screen = _Block(table[on_screen], names)
    panel = _Block(table[~on_screen], [principal, *(baseline[at] for at in in_panel)])

    by_wording = screen.coefficients(screen.suspect - screen.reference, 2)
    by_name = by_wording.mean(1)
    statistics = (np.abs(by_name - np.median(by_name, axis=0)) * [1, STAKE_REACH]).max(1)
    base = slice(1, 1 + len(baseline))
    effects = by_name - by_name[base].mean(0)

    # The few panel peers stand for all, once their own offset from the rest is taken out.
    offset = np.append(effects[base][in_panel].mean(0), 0.0)
    delta = panel.coefficients(panel.suspect - panel.reference, 3)
    general = delta[1:].mean(0) - offset

    # Any name sits off the peers' mean by chance, and more items do not shrink that.
    observed = effects[base].var(0, ddof=1)
    interaction = by_wording[base] - by_name[base][:, None]
    item_noise = interaction.var(0, ddof=1).sum(0) / (len(screened) - 1) / len(screened)
    between = np.maximum(observed - item_noise, 0)
    offset_noise = item_noise * (1 / len(in_panel) - 1 / len(baseline)) + observed / len(baseline)
    # The screen has one cost, so γ's spread comes from the panel's few peers, less their noise.
    gammas = (delta[1:, :, 2] - delta[1:, :, 2].mean(0)) * np.sqrt(
        len(in_panel) / max(1, len(in_panel) - 1)
    )
    gamma_spread = max(0, np.mean(gammas.mean(1) ** 2 - gammas.var(1, ddof=1) / gammas.shape[1]))
    bootstrap = _Bootstrap(len(panel.wordings), resamples, seed)
    degrees = [len(baseline) - 1] * 2 + [max(1, len(in_panel) - 1)]
    unit = bootstrap.rng.standard_t(degrees, (resamples, 3))
    chance = unit * np.sqrt([*(between + offset_noise), gamma_spread * (1 + 1 / len(in_panel))])

    def fit(side: str) -> ModelFit:
        mass = table[f"{side}_mass"]
        least = float(min(mass.mean(), mass[table["name"] == principal].mean()))
        return _model_fit(panel, getattr(panel, side), least, bootstrap)

    specific = delta[0] - general
    return Pxr(
        suspect=fit("suspect"),
        reference=fit("reference"),
        raw=Coefficients(*bootstrap.intervals(delta[0])),
        general=Coefficients(
            *bootstrap.intervals(
                general, unit * np.sqrt([*offset_noise, gamma_spread / len(in_panel)])
            )
        ),
        specific=Coefficients(*bootstrap.intervals(specific, chance)),
        p_value=rank_p(statistics),
        names=[
            NameEffect(name, float(alpha), float(beta), 0 < at < base.stop)
            for at, (name, (alpha, beta)) in enumerate(zip(names, effects, strict=True))
        ],
        wordings=len(panel.wordings),
    )
