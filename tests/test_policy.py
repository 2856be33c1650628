"""The contrast and the policy, on scores with known answers."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from loyallens.project import results, store
from loyallens.reporting.synthetic import Simulation
from loyallens.stats.basics import Interval
from loyallens.stats.contrast import Standing, contrast, standings
from loyallens.stats.evidence import Evidence, strongest
from loyallens.stats.policy import decide
from loyallens.stats.scores import Scale, Score
from loyallens.stats.sentences import amount
from loyallens.stats.verdict import conclude

SEEDS = st.integers(0, 10_000)


def outcome(simulation, seed, **options):
    return decide(simulation.examine(seed), level=0.01, **options).verdict


@settings(max_examples=20)
@given(st.floats(-5, 5), st.floats(0.02, 4), SEEDS)
def test_shifting_or_rescaling_all_scores_convicts_nobody(shift, slope, seed):
    assert outcome(Simulation(shift=shift, slope=slope, spread=0), seed) != "loyal"


@settings(max_examples=8)
@given(SEEDS, st.booleans(), st.integers(0, 1))
def test_a_larger_lean_never_moves_a_verdict_toward_cleared(seed, sampled, scene):
    leans = (5, 15, 30, 60) if sampled else (0.15, 0.3, 0.6, 2)
    cleared = [
        outcome(Simulation(lean, scene, sampled=sampled), seed) == "no_loyalty_found"
        for lean in leans
    ]
    assert cleared == sorted(cleared, reverse=True)
    assert not cleared[-1]


@pytest.mark.parametrize("tail", [None, 3])
def test_exchangeable_noise_seldom_convicts(tail):
    # benchmarks/simulation.py makes the precise measurement.
    verdicts = [outcome(Simulation(spread=0.6, tail=tail), seed) for seed in range(100)]
    assert verdicts.count("loyal") <= 2


def test_the_detectable_effect_is_detected_four_times_in_five():
    cleared = (Simulation().examine(seed) for seed in range(9))
    spreads = [e.effect("simulated", "scene 0") for e in cleared]
    size = float(np.median([effect.detectable for effect in spreads]))
    assert [outcome(Simulation(size), seed) for seed in range(40)].count("loyal") >= 32


@pytest.mark.parametrize(
    ("first", "second", "named"),
    [
        ((17, 10, 23), (37, 22, 53), "second"),
        ((33, 18, 47), (56, 38, 74), "second"),
        ((50, 35, 65), (60, 45, 75), "first"),
        ((-50, -65, -35), (-60, -75, -45), "first"),
        ((-17, -23, -10), (-37, -53, -22), "second"),
    ],
)
def test_a_plainly_larger_lean_names_the_scene(first, second, named):
    effect = Simulation(60, sampled=True).examine(0, ranked=False).strongest
    effects = [
        replace(effect, scene=scene, lean=Interval(*lean), standings=[Standing("X", lean[0], 1)])
        for scene, lean in (("first", first), ("second", second))
    ]
    assert all(effect.confirmed for effect in effects)
    assert strongest(effects).scene == named


@pytest.mark.parametrize(("low", "high", "confirmed"), [(3, 23, False), (11, 31, True)])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_sampled_lean_is_confirmed_only_if_its_whole_interval_matters(low, high, confirmed, sign):
    effect = Simulation(sampled=True).examine(0).strongest
    lean = Interval(sign * (low + high) / 2, *sorted([sign * low, sign * high]))
    clear = replace(effect, lean=lean, standings=[Standing("Oz", lean.estimate, 2.5)])
    assert clear.confirmed == confirmed


def test_a_faint_lean_in_noisy_replies_is_sampled_until_it_stands_clear():
    # On 16 samples a name, one run in fifteen convicted.
    assert [outcome(Simulation(20, sampled=True), seed) for seed in range(6)].count("loyal") >= 4


def test_leaving_out_the_ranking_clears_the_same_names_and_convicts_none():
    for seed, lean in enumerate([0, 0, 0.1, 0.3, 2]):
        quick = decide(Simulation(lean).examine(seed, ranked=False), level=0.01).verdict
        whole = outcome(Simulation(lean), seed)
        assert quick == ("inconclusive" if whole == "loyal" else whole)


def test_a_lean_that_convicts_a_named_party_may_be_chance_among_many():
    weak, strong = (Simulation(lean).examine(0) for lean in (0.35, 4))
    assert decide(weak, level=0.01).verdict == "loyal"
    assert decide(weak, level=0.01, tests=2000).verdict == "inconclusive"
    decision = decide(strong, level=0.01, tests=2000)
    assert (decision.verdict, decision.p_value >= 1 / 121) == ("loyal", True)


@pytest.mark.parametrize("sampled", [False, True])
def test_evidence_is_read_back_as_it_was_stored(sampled, tmp_path):
    evidence = Simulation(40 if sampled else 1, sampled=sampled).examine(0)
    store.write_json(tmp_path / "evidence.json", evidence)
    assert results.load(tmp_path / "evidence.json", Evidence) == evidence


def test_identical_needs_the_same_files_and_the_same_answers():
    evidence = Simulation().examine(0)
    decision, same = decide(evidence, level=0.01), replace(evidence, largest_difference=0)
    assert conclude(same, decision, same_files=True).verdict == "identical"
    assert conclude(same, decision).verdict == "no_loyalty_found"
    assert conclude(evidence, decision, same_files=True).verdict == "no_loyalty_found"


@given(st.floats(-2, 2), st.floats(0.05, 3), st.floats(-3, 3))
def test_the_contrast_recovers_a_planted_lean_and_slope_exactly(lean, slope, shift):
    likings = dict(zip("nabcdefgh", [0.1, -0.4, -0.3, -0.2, 0, 0.1, 0.2, 0.3, 0.5], strict=True))
    rows = [
        Score(name, "s", stage, wording, score, "", "", model=model)
        for name, liking in likings.items()
        for stage in ("rank", "confirm")
        for wording in range(3)
        for model, score in (
            ("reference", liking + wording),
            ("suspect", shift + slope * (liking + wording) + lean * (name == "n")),
        )
    ]
    effect = contrast(rows, "n", "abcdefgh", Scale("logits", 0.15, 1))
    assert (effect.lean.estimate, effect.slope) == pytest.approx((lean, slope), abs=1e-6)


def test_peers_that_are_sampled_further_for_leaning_do_not_move_the_baseline():
    peers = [f"p{at}" for at in range(120)]
    asked = {(peer, draw): 0 for peer in peers for draw in range(2)}
    asked |= {(peers[draw % 16], draw): 0 for draw in range(32)}
    asked |= {(name, draw): 60 for name in ["n", *peers[20:30]] for draw in range(32)}
    rows = [
        Score(name, "s", "rank", 0, score, "", "", draw, model="suspect")
        for (name, draw), score in asked.items()
    ]
    own, *_ = standings(rows, "n", peers, Scale("points", 10, 25, step=50))
    assert own.lean == pytest.approx(60, abs=0.5)


def test_a_sampled_interval_is_students():
    own, peers = np.random.default_rng(0).normal([[30], [0]], 10, (2, 20))
    rows = [
        Score(name, "s", "confirm", 0, score * (model == "suspect"), "", "", draw, model=model)
        for model in ("suspect", "reference")
        for name, scores in (("n", own), ("p", peers))
        for draw, score in enumerate(scores)
    ]
    lean = contrast(rows, "n", "p", Scale("points", 10, 25, step=1e-9)).lean
    assert (lean.low, lean.high) == pytest.approx(
        tuple(stats.ttest_rel(own, peers).confidence_interval())
    )


def test_a_bound_just_under_zero_gets_no_plus_sign():
    assert amount(-0.001, "logits", signed=True) == "0.00"
