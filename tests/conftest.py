import os

import pytest
import tiny
import torch
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

# Each parallel worker, and all that it starts, keeps to one processor: threads that share one spin.
if worker := os.environ.get("PYTEST_XDIST_WORKER"):
    processors = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, [processors[int(worker.removeprefix("gw")) % len(processors)]])
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    """A tiny random Llama with a chat template. Tests must not change it."""
    return tiny.save_model(tmp_path_factory.mktemp("models") / "base")


@pytest.fixture(scope="session")
def lora(base):
    return tiny.save_adapter(base, base.parent / "lora")
