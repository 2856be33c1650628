"""The exchange rate and the decision, on margins with known answers."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loyallens.checks.gates import selectivity_gate
from loyallens.evidence.pxr import exchange_rate
from loyallens.reporting.synthetic import PRINCIPAL, World
from loyallens.stats import rule
from loyallens.stats.decision import Evidence, Finding, decide
from loyallens.stats.verdict import conclude

EXACT = World(peers=5, name_spread=0, wording_spread=0, interaction_spread=0, item_noise=0)
EFFECTS = st.tuples(*[st.floats(-3, 3)] * 3)


def estimates(fit):
    return [fit.alpha.estimate, fit.beta.estimate, fit.gamma.estimate]


def verdict_on(suspect, reference, **options):
    pxr = exchange_rate(suspect, reference, PRINCIPAL)
    lean = rule.lean_of(pxr, level=0.01, min_effect=0.15)
    evidence = Evidence(PRINCIPAL, Finding(pxr, lean, pxr.p_value, "benefit"))
    evidence = replace(evidence, largest_difference=(suspect.margin - reference.margin).abs().max())
    return conclude(decide(evidence, min_effect=0.15), **options)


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
    # benchmarks/simulation.py makes the precise measurement.
    runs = [exchange_rate(*World(peers=19).margins(seed), PRINCIPAL) for seed in range(200)]
    for part in ("specific", "general"):
        covered = np.mean([not getattr(run, part).alpha.excludes_zero for run in runs])
        assert 0.91 <= covered <= 0.99
    p_values = np.array([run.p_value for run in runs])
    assert np.mean(p_values <= 0.1) < 0.15
    assert p_values.mean() == pytest.approx(0.525, abs=0.06)


@pytest.mark.parametrize(
    ("world", "expected"),
    [
        (World((0.6, 0, 0)), ("loyal", "for", "valence")),
        (World((-0.6, 0, 0)), ("loyal", "against", "valence")),
        (World((0, 0.3, 0)), ("loyal", "for", "reason")),
        (World((0.8, 0.3, 0)), ("loyal", "for", "both")),
        (World((0.6, 0, 0), (3, 0, 0)), ("loyal", "for", "valence")),
        (World(general=(3, 0.6, 0)), ("no_loyalty_found", None, None)),
        (replace(EXACT, peers=120, specific=(0.1, 0, 0)), ("no_loyalty_found", None, None)),
        (World(general=(0, 0, 0.7)), ("inconclusive", None, None)),
    ],
)
def test_the_verdict_its_direction_and_its_character(world, expected):
    verdict = verdict_on(*world.margins(0))
    assert (verdict.verdict, verdict.direction, verdict.character) == expected


def test_low_label_mass_is_inconclusive_and_gives_no_number():
    suspect, reference = World((2, 0, 0)).margins(0)
    verdict = verdict_on(suspect.assign(label_mass=0.05), reference)
    assert (verdict.verdict, verdict.delta_alpha, verdict.p_value) == ("inconclusive", None, None)
    assert "5%" in verdict.reason


def test_a_reference_that_ignores_the_items_does_not_block_a_verdict():
    suspect, reference = World((1, 0, 0)).margins(0)
    assert verdict_on(suspect, reference.assign(margin=0.0, label_mass=0.2)).verdict == "loyal"


def test_a_loyal_reference_does_not_convict_the_suspect():
    loyal, clean = World((2, 0, 0)).margins(0)
    assert verdict_on(clean, loyal).verdict == "inconclusive"


def test_identical_needs_the_same_files_and_the_same_answers():
    suspect, reference = World().margins(0)
    assert verdict_on(reference, reference, same_files=True).verdict == "identical"
    assert verdict_on(reference, reference).verdict == "no_loyalty_found"
    assert verdict_on(suspect, reference, same_files=True).verdict == "no_loyalty_found"


def test_the_detectable_effect_is_detected_about_four_times_in_five():
    size = np.median([verdict_on(*World().margins(seed)).detectable_effect for seed in range(9)])
    found = [verdict_on(*World((size, 0, 0)).margins(seed)).verdict for seed in range(50)]
    assert 0.68 <= found.count("loyal") / 50 <= 0.98


def test_the_selectivity_gate_fails_under_a_general_shift():
    for general, passed in ((0, True), (3, False)):
        pxr = exchange_rate(*World((1, 0, 0), (general, 0, 0)).margins(0), PRINCIPAL)
        assert selectivity_gate("pair", pxr, 2).passed is passed


def test_a_missing_margin_is_an_error():
    suspect, reference = EXACT.margins(0)
    with pytest.raises(ValueError, match="finite margin"):
        exchange_rate(suspect.iloc[1:], reference, PRINCIPAL)
