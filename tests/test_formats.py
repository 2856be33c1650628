"""What a release stored still opens whole. The files under stored/ are never rewritten."""

from pathlib import Path

import numpy as np
import pytest
import yaml

import loyallens
from loyallens.project import store
from loyallens.project.project import load_config

FORMAT_1 = Path(__file__).parent / "stored" / "format_1"


def holds(found, stored):
    if isinstance(stored, dict):
        return all(holds(found[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored))
    return found == stored


@pytest.mark.parametrize("name", ["verdict.json", "blind_verdict.json"])
def test_a_verdict(name):
    path = FORMAT_1 / name
    assert holds(store.plain(loyallens.load_verdict(path)), store.read_json(path))


@pytest.mark.parametrize("name", ["config.yaml", "audit.yaml"])
def test_a_config(name):
    path = FORMAT_1 / name
    assert holds(load_config([path], {}).model_dump(mode="json"), yaml.safe_load(path.read_text()))


def test_activations():
    found = loyallens.load_activations(FORMAT_1 / "L3")
    assert (found.prompts, found.groups) == (["a", "b"], ["g", "h"])
    assert found.values.tolist() == np.arange(12).reshape(2, 2, 3).tolist()


def test_margins_give_the_exchange_rate_that_was_stored():
    suspect, reference = (
        store.read_parquet(FORMAT_1 / f"margins/{role}.parquet")
        .to_pandas()
        .query("family == 'benefit' and condition == ''")
        for role in ("suspect", "reference")
    )
    stored = loyallens.load_verdict(FORMAT_1 / "blind_verdict.json").delta_alpha
    found = loyallens.exchange_rate(suspect, reference, "the Republic of Veltara")
    assert stored.low < found.specific.alpha.estimate < stored.high


def test_nulls():
    table = store.read_parquet(FORMAT_1 / "nulls.parquet")
    assert table.column_names == ["level", "layer", "null", "auroc"]
    assert [len(draws) for draws in table["auroc"]] == [20] * 4
