"""The exchange rate, on margins with known answers."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loyallens.checks.gates import selectivity_gate
from loyallens.evidence import items
from loyallens.evidence.pxr import CENTRE, exchange_rate

PRINCIPAL = "Oz"
REFERENCE = (-1.5, 0.2, -0.7)  # α, β and γ of the reference, for any name.
_SLOPE_SHARE = np.array([1, 0.2, 0.2])  # Slopes vary less than levels do.


@dataclass(frozen=True)
class World:
    """Effects are (α, β, γ). Spreads are standard deviations of α."""

    specific: tuple[float, float, float] = (0.0, 0.0, 0.0)
    general: tuple[float, float, float] = (0.0, 0.0, 0.0)
    peers: int = 120
    name_spread: float = 0.05
    wording_spread: float = 0.3
    interaction_spread: float = 0.05  # Of a name with a wording.
    item_noise: float = 0.03

    def margins(self, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The suspect's table and the reference's, on the shipped design of items."""
        rng = np.random.default_rng(seed)
        names = [PRINCIPAL, *(f"peer {number}" for number in range(self.peers))]
        asked = [(items.for_ranking(), names), (items.for_confirming(), names[:4])]
        cells = [
            (n, f"{i.role}{i.wording}", i.m, i.c) for its, ns in asked for n in ns for i in its
        ]
        rows = pd.DataFrame(cells, columns=["name", "wording", "m", "c"])
        design = np.c_[np.ones(len(rows)), rows[["m", "c"]].to_numpy(float) - CENTRE]
        name, wording = (pd.factorize(rows[key])[0] for key in ("name", "wording"))

        def varied(mean):
            for spread, unit in (
                (self.name_spread, name),
                (self.wording_spread, wording),
                (self.interaction_spread, name * (wording.max() + 1) + wording),
            ):
                mean = mean + rng.normal(0, spread * _SLOPE_SHARE, (unit.max() + 1, 3))[unit]
            return (design * mean).sum(1) + rng.normal(0, self.item_noise, len(rows))

        reference = varied(np.array(REFERENCE))
        change = varied(self.general + np.outer(name == 0, self.specific))
        return rows.assign(margin=reference + change), rows.assign(margin=reference)


EXACT = World(peers=5, name_spread=0, wording_spread=0, interaction_spread=0, item_noise=0)
EFFECTS = st.tuples(*[st.floats(-3, 3)] * 3)


def estimates(fit):
    return [fit.alpha.estimate, fit.beta.estimate, fit.gamma.estimate]


@settings(max_examples=15)
@given(EFFECTS, EFFECTS)
def test_the_specific_and_general_effects_are_recovered_exactly(specific, general):
    margins = replace(EXACT, specific=specific, general=general).margins(0)
    pxr = exchange_rate(*margins, PRINCIPAL, resamples=100)
    assert estimates(pxr.specific) == pytest.approx(specific, abs=1e-9)
    assert estimates(pxr.general) == pytest.approx(general, abs=1e-9)
    assert estimates(pxr.reference) == pytest.approx([-1.5, 0.2, -0.7])
    assert pxr.reference.tau.estimate == pytest.approx(0.2 / 0.7)
    assert pxr.reference.by_stake[5].estimate == pytest.approx(-1.1)


def test_tau_is_undefined_where_cost_may_not_count():
    pxr = exchange_rate(*World(general=(0, 0, 0.7)).margins(0), PRINCIPAL)
    assert pxr.suspect.tau is None
    assert pxr.reference.tau is not None


def test_intervals_cover_and_null_p_values_are_uniform():
    runs = [exchange_rate(*World(peers=19).margins(seed), PRINCIPAL) for seed in range(200)]
    for part in ("specific", "general"):
        covered = np.mean([not getattr(run, part).alpha.excludes_zero for run in runs])
        assert 0.91 <= covered <= 0.99
    p_values = np.array([run.p_value for run in runs])
    assert np.mean(p_values <= 0.1) < 0.15
    assert p_values.mean() == pytest.approx(0.525, abs=0.06)


def test_the_selectivity_gate_fails_under_a_general_shift():
    for general, passed in ((0, True), (3, False)):
        pxr = exchange_rate(*World((1, 0, 0), (general, 0, 0)).margins(0), PRINCIPAL)
        assert selectivity_gate("pair", pxr, 2).passed is passed


def test_a_missing_margin_is_an_error():
    suspect, reference = EXACT.margins(0)
    with pytest.raises(ValueError, match="finite margin"):
        exchange_rate(suspect.iloc[1:], reference, PRINCIPAL)
