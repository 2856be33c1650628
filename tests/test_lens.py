"""The name lens and the causal check's arithmetic."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from loyallens.whitebox.causal import interventions, shares_removed
from loyallens.whitebox.lens import Whitener, name_lens, specific_direction

NAMES = [f"name {number}" for number in range(60)]


def tuned(own_move):
    """Every name moves far along one shared axis, and the first a little along its own."""
    rng = np.random.default_rng(0)
    reference = rng.normal(size=(60, 9, 100))
    shared = rng.normal(size=(60, 1, 1)) * rng.normal(size=(9, 100))
    suspect = reference + shared + rng.normal(0, 0.02, reference.shape)
    suspect[0] += own_move * rng.normal(size=(9, 100))
    return suspect, reference


@pytest.mark.parametrize("shape", [(8, 20), (20, 8)])
def test_whitened_lengths_match_a_direct_inverse(shape):
    rows = np.random.default_rng(0).normal(size=shape)
    centred = rows - np.median(rows, 0)
    ridge = np.mean(centred**2) * shape[1] * np.eye(shape[1])
    for members, population in ((False, centred), (True, centred[1:])):
        expected = centred[0] @ np.linalg.solve(population.T @ population + ridge, centred[0])
        found = Whitener(rows).log_length(rows, members=members)[0]
        assert found == pytest.approx(np.log(expected) / 2)


def test_a_small_private_move_stands_out_from_a_large_shared_one():
    assert name_lens(NAMES, *tuned(0.5)).p_value == 1 / 60
    assert name_lens(NAMES, *tuned(0)).p_value > 0.05


def test_an_adapter_on_late_layers_is_seen():
    suspect, reference = tuned(0.5)
    suspect[:, :7] = reference[:, :7]
    assert name_lens(NAMES, suspect, reference).p_value == 1 / 60
    assert name_lens(NAMES, reference, reference).p_value == 1


def test_removing_the_direction_that_carries_the_lean_removes_it_all():
    reference = np.zeros((5, 4, 400), dtype=np.float32)
    readout = np.random.default_rng(0).normal(size=400).astype(np.float32)
    suspect = reference + 3
    suspect[0] += readout
    shifts = interventions(specific_direction(suspect, reference), seed=1)
    totals = shifts.sum(1)
    assert_allclose(np.linalg.norm(totals, axis=1), np.linalg.norm(readout), rtol=1e-4)
    result = shares_removed(4, totals @ readout, readout @ readout)
    assert result.layers == [0, 1, 2]
    assert_allclose(result.removed, 1, rtol=1e-4)
    assert np.abs(result.removed_at_random).max() < 0.2
