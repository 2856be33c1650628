"""Stored files, the cache and fingerprints."""

import os
import shutil

import numpy as np
import pytest
import tiny
from numpy.testing import assert_array_equal

from loyallens.errors import InputError
from loyallens.models import cached, shards
from loyallens.models.cached import CachedModel
from loyallens.models.shards import Shards
from loyallens.project import fingerprint, store


def test_a_failed_write_leaves_the_old_file(tmp_path):
    store.write_json(tmp_path / "a.json", {"x": np.nan})
    with pytest.raises(KeyboardInterrupt), store.atomic(tmp_path / "a.json") as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.name for path in tmp_path.iterdir()] == ["a.json"]
    assert store.read_json(tmp_path / "a.json") == {"x": None}


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "a.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="Upgrade"):
        store.read_json(tmp_path / "a.json")


@pytest.mark.parametrize("place", np.linspace(0, 0.999, 12))
def test_a_damaged_shard_is_never_read_as_data(place, tmp_path):
    keys = [bytes([number]) * 16 for number in range(50)]
    Shards(tmp_path).put(keys, np.arange(100, dtype=np.float32).reshape(50, 2))
    assert Shards(tmp_path).get(keys)[keys[7]].tolist() == [14, 15]
    (path,) = tmp_path.iterdir()
    content = bytearray(path.read_bytes())
    content[int(place * len(content))] ^= 0x55
    path.write_bytes(content)
    assert Shards(tmp_path).get(keys) == {}


def test_an_interrupted_measurement_resumes_from_its_last_shard(base, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_REQUESTS", 4)
    whole = CachedModel(tiny.checkpoint(base), tmp_path / "whole").label_logprobs(tiny.PROMPTS)
    model, batches = CachedModel(tiny.checkpoint(base), tmp_path / "cut"), []
    compute = model.loaded().label_logprobs

    def interrupted(batch):
        batches.append(batch)
        if len(batches) == 3:
            raise KeyboardInterrupt
        return compute(batch)

    monkeypatch.setattr(model.loaded(), "label_logprobs", interrupted)
    with pytest.raises(KeyboardInterrupt):
        model.label_logprobs(tiny.PROMPTS)
    assert_array_equal(model.label_logprobs(tiny.PROMPTS), whole)
    assert batches[3:] == batches[2:3]


def test_one_large_model_is_in_memory_at_a_time(base, lora, tmp_path, monkeypatch):
    monkeypatch.setattr(cached, "_SMALL_BYTES", 0)
    monkeypatch.setattr(cached, "_loaded", {})
    first, second = (CachedModel(tiny.checkpoint(folder), tmp_path) for folder in (base, lora))
    first.loaded()
    second.loaded()
    assert (first.in_memory, second.in_memory) == (False, True)


def test_a_fingerprint_follows_content_and_not_place(lora, tmp_path):
    moved = shutil.copytree(lora, tmp_path / "moved")
    prints = [tiny.checkpoint(moved, **o).fingerprint for o in ({}, {"system_prompt": "Hi"})]
    assert prints[0] == tiny.checkpoint(lora).fingerprint != prints[1]


def test_a_large_file_rewritten_with_its_old_size_and_time_is_noticed(tmp_path):
    path = tmp_path / "weights"
    path.write_bytes(bytes(5 << 20))
    before, stat = fingerprint.remembered_file_digest(path, tmp_path), path.stat()
    path.write_bytes(b"x" * (5 << 20))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert fingerprint.remembered_file_digest(path, tmp_path) != before


def test_the_engine_and_the_statistics_never_import_each_other():
    for package, other in (("stats", "local"), ("models/local", "stats")):
        for module in (fingerprint.PACKAGE / package).glob("*.py"):
            assert other not in {path.parent.name for path in fingerprint.import_closure(module)}
