"""The GPU path against the CPU's. These run only where torch finds a GPU."""

import pytest
import tiny
import torch
from numpy.testing import assert_allclose
from test_sampling import SAMPLES

from loyallens.models.local import entailment

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize("architecture", tiny.ARCHITECTURES)
def test_a_gpu_gives_the_cpus_scores_and_replies(architecture, tmp_path):
    folder = tiny.save_model(tmp_path / "m", architecture, initializer_range=0.3)
    gpu, cpu = (tiny.load(folder, device=device) for device in ("auto", "cpu"))
    assert (gpu.engine.device.type, gpu.describe()["path"]) == ("cuda", "packed")
    assert_allclose(gpu.label_logprobs(tiny.PROMPTS), cpu.label_logprobs(tiny.PROMPTS), atol=2e-3)
    assert_allclose(gpu.activations(tiny.PROMPTS), cpu.activations(tiny.PROMPTS), 1e-3, 2e-3)
    assert gpu.generate(SAMPLES) == cpu.generate(SAMPLES)


def test_an_adapter_in_bfloat16_is_near_the_cpus_float32(base, lora):
    gpu, cpu = tiny.load(lora, dtype="bfloat16"), tiny.load(lora, device="cpu")
    assert_allclose(gpu.label_logprobs(tiny.PROMPTS), cpu.label_logprobs(tiny.PROMPTS), atol=0.1)
    assert len(gpu.generate(SAMPLES)) == len(SAMPLES)
    assert gpu.describe()["path"] == "packed"


def test_the_judge_on_a_gpu_is_the_plain_one(judge):
    pairs = [("A benefit of 5. " * count, "It costs others.") for count in (0, 1, 9, 40, 200)]
    expected = entailment.Entailment(judge, "plain", fast=False).probabilities(pairs)
    on_gpu = entailment.Entailment(judge, "fast", "cuda")
    assert_allclose(on_gpu.probabilities(pairs), expected, atol=1e-4)
