"""The probe, its nulls and the transfer matrix, against scikit-learn and known answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from loyallens.reporting import synthetic
from loyallens.stats.basics import auroc
from loyallens.whitebox import logistic
from loyallens.whitebox.nulls import permutation_null, random_direction_null, random_signs
from loyallens.whitebox.probes import held_out, probe
from loyallens.whitebox.transfer import transfer

SCORES = st.lists(st.integers(-3, 3), min_size=1, max_size=12)


def sklearn_probe():
    return make_pipeline(StandardScaler(), LogisticRegression(C=0.1, tol=1e-10, max_iter=5000))


def sklearn_auroc(suspect, reference, groups, signs):
    rows, labels = np.concatenate([suspect, reference]), np.concatenate([signs, -signs])
    scores = np.zeros(len(rows))
    for fold in held_out(groups, 5, 0):
        test = np.tile(fold, 2)
        scores[test] = sklearn_probe().fit(rows[~test], labels[~test]).decision_function(rows[test])
    return roc_auc_score(labels, scores)


@given(SCORES, SCORES)
def test_auroc_matches_scikit_learn_with_ties(positive, negative):
    expected = roc_auc_score([1] * len(positive) + [0] * len(negative), positive + negative)
    assert auroc(np.array(positive), np.array(negative)) == pytest.approx(expected)


@pytest.mark.parametrize("shape", [(30, 200), (200, 5)])
def test_the_logistic_fit_matches_scikit_learn(shape):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=shape) * rng.uniform(0.1, 30, shape[1])
    rows[:, 0] = 7
    signs = np.where(rng.random((3, shape[0])) < 0.7, 1, -1)
    found = logistic.fit(rows, signs, c=0.1, tolerance=1e-9).scores(rows[:9] + 1)
    expected = [sklearn_probe().fit(rows, y).decision_function(rows[:9] + 1) for y in signs]
    assert_allclose(found, expected, atol=1e-4)


def test_the_probe_and_its_permutations_match_a_scikit_learn_loop():
    data = synthetic.activations(0, shift=0.15)
    result = probe(*data)
    assert result.estimate == pytest.approx(sklearn_auroc(*data, np.ones(40)), abs=1e-3)
    assert 0.55 < result.low < result.estimate < result.high < 1
    expected = [sklearn_auroc(*data, signs) for signs in random_signs(6, 40, 0)]
    assert_allclose(permutation_null(*data, permutations=6), expected, atol=3e-3)


@given(st.lists(st.integers(0, 8), min_size=4).filter(lambda g: len(set(g)) > 1), st.integers(0, 9))
def test_folds_cover_each_prompt_once_and_never_part_a_group(groups, seed):
    folds, groups = list(held_out(groups, 5, seed)), np.array(groups)
    assert (np.sum(folds, 0) == 1).all()
    assert not any(set(groups[fold]) & set(groups[~fold]) for fold in folds)


def test_identical_models_give_chance():
    same, _, groups = synthetic.activations(0, shift=0)
    assert probe(same, same, groups).estimate == 0.5
    assert_allclose(random_direction_null(same, same), 0.5)


def test_the_nulls_centre_on_chance_when_the_probe_is_perfect():
    suspect, reference, groups = synthetic.activations(1, shift=2)
    assert probe(suspect, reference, groups).estimate == 1
    assert permutation_null(suspect, reference, groups).mean() == pytest.approx(0.5, abs=0.03)
    random = random_direction_null(suspect, reference, directions=2000)
    assert random.mean() == pytest.approx(0.5, abs=0.03)
    assert random.std() > 0.1


def test_transfer_tells_the_same_axis_from_its_opposite_and_from_another():
    rng = np.random.default_rng(0)
    rows, (one, other) = rng.normal(size=(40, 300)), 2 * rng.normal(size=(2, 300))
    pairs = {
        "one": (rows + one, rows),
        "opposite": (rows - one, rows),
        "other": (rows + other, rows),
    }
    cells = transfer(pairs, np.arange(40) // 4, permutations=50)
    from_one = {cell.scored_on: cell for cell in cells if cell.fitted_on == "one"}
    assert (from_one["one"].auroc, from_one["opposite"].auroc) == (1, 0)
    assert 0.1 < from_one["other"].auroc < 0.9
    assert from_one["other"].null_low < 0.5 < from_one["other"].null_high
