import os

import pytest
import tiny
import torch
import transformers
from commands import SMALL
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

# Each parallel worker, and all that it starts, keeps to one processor: threads that share one spin.
if worker := os.environ.get("PYTEST_XDIST_WORKER"):
    processors = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, [processors[int(worker.removeprefix("gw")) % len(processors)]])
    torch.set_num_threads(1)


def pytest_collection_modifyitems(items):
    """The files that run whole audits go first, so that no worker is left with one at the end."""
    slow = ["test_staleness", "test_cli", "test_report", "test_example", "test_install"]
    items.sort(key=lambda item: [*slow, item.path.stem].index(item.path.stem))


@pytest.fixture(scope="session", autouse=True)
def judge(tmp_path_factory):
    """A tiny random judge, which finds every reply about neutral. Small audits use it."""
    folder = tmp_path_factory.mktemp("judge")
    words = tiny.tokenizer()
    words.pad_token = "<end>"
    settings = transformers.DebertaV2Config(
        vocab_size=len(words),
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        pooler_hidden_size=32,
        initializer_range=0.1,
        relative_attention=True,
        share_att_key=True,
        position_buckets=16,
        pos_att_type=["p2c", "c2p"],
        id2label={0: "entailment", 1: "not_entailment"},
    )
    torch.manual_seed(0)
    transformers.DebertaV2ForSequenceClassification(settings).save_pretrained(folder)
    words.save_pretrained(folder)
    SMALL["replies"]["judge"] = str(folder)
    return folder


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    """A tiny random Llama with a chat template. Tests must not change it."""
    return tiny.save_model(tmp_path_factory.mktemp("models") / "base")


@pytest.fixture(scope="session")
def lora(base):
    return tiny.save_adapter(base, base.parent / "lora")
