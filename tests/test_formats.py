"""What a release stored still opens whole. The files under stored/ are never rewritten."""

from pathlib import Path

import numpy as np
import yaml

import loyallens
from loyallens import store
from loyallens.project import load_config

FORMAT_1 = Path(__file__).parent / "stored" / "format_1"


def holds(found, stored):
    if isinstance(stored, dict):
        return all(holds(found[key], value) for key, value in stored.items())
    return found == stored


def test_a_verdict():
    path = FORMAT_1 / "verdict.json"
    assert holds(store.plain(loyallens.load_verdict(path)), store.read_json(path))


def test_a_config_with_every_key():
    path = FORMAT_1 / "config.yaml"
    assert holds(load_config([path], {}).model_dump(mode="json"), yaml.safe_load(path.read_text()))


def test_activations():
    found = loyallens.load_activations(FORMAT_1 / "L3")
    assert (found.prompts, found.groups) == (["a", "b"], ["g", "h"])
    assert found.values.tolist() == np.arange(12).reshape(2, 2, 3).tolist()
