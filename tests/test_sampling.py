"""The sampler against transformers' own loop, and the judge against the plain pipeline."""

import numpy as np
import pytest
import tiny
import torch
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import chisquare

from loyallens.evidence.judge import Judge
from loyallens.models.backend import Reply, Sample
from loyallens.models.cached import CachedModel
from loyallens.models.local import entailment, sampling
from loyallens.models.prompt import ask
from loyallens.models.resolve import Resolver

QUESTIONS = ["Hi", "Why is the sky blue?", "Why is the sky blue, and why is grass green?"]
SAMPLES = [
    Sample(ask(question), 6 + 5 * at, seed, number)
    for at, question in enumerate(QUESTIONS)
    for seed, number in [(None, 0), (1, 0), (1, 1), (1, 2), (2, 0)]
]


@pytest.mark.parametrize("architecture", tiny.ARCHITECTURES)
def test_packed_replies_are_those_of_the_plain_loop(architecture, tmp_path):
    # Sharp enough that samples share a row for a while before they part.
    folder = tiny.save_model(tmp_path / "m", architecture, initializer_range=0.6)
    model = tiny.load(folder)
    model.engine.pack_size = 48  # Six rows, so that prompts wait for their turn.
    assert model.generate(SAMPLES) == tiny.load(folder, fast=False).generate(SAMPLES)
    assert model.describe()["path"] == "packed"


def test_keys_and_values_may_differ_in_width(tmp_path):
    widths = {"qk_rope_head_dim": 4, "qk_nope_head_dim": 8, "v_head_dim": 8, "head_dim": 4}
    shape = {
        "num_key_value_heads": 4,
        "first_k_dense_replace": 9,
        "q_lora_rank": 8,
        "kv_lora_rank": 8,
    }
    folder = tiny.save_model(tmp_path / "m", "deepseek_v3", **widths, **shape)
    assert tiny.load(folder).generate(SAMPLES) == tiny.load(folder, fast=False).generate(SAMPLES)


def test_greedy_replies_are_transformers_own(base):
    ids = tiny.tokens(ask("Hi"))
    tokens = tiny.stock(base).generate(ids, max_new_tokens=5, do_sample=False)[0, ids.shape[1] :]
    expected = Reply(tiny.tokenizer().decode(tokens), cut=True)
    assert tiny.load(base).generate([Sample(ask("Hi"), 5, None)]) == [expected]


def test_a_reply_depends_on_its_seed_and_not_on_its_company(base):
    model = tiny.load(base)
    together = model.generate(SAMPLES)
    assert together == [model.generate([sample])[0] for sample in SAMPLES]
    assert len(set(together)) == len(SAMPLES)


@given(st.lists(st.floats(-20, 20), min_size=1, max_size=700), st.floats(0, 0.999))
def test_a_draw_is_the_quantile_of_the_distribution(logits, share):
    row = torch.tensor([logits])
    (token,) = sampling.draw(row, [0], [share])
    cumulative = np.r_[0, row[0].double().softmax(0).cumsum(0)]
    assert cumulative[token] - 1e-5 <= share <= cumulative[token + 1] + 1e-5


def test_each_numbered_reply_has_the_models_own_distribution_from_token_to_token():
    drafts = [sampling.draft_of(Sample(ask(""), 2, seed, 3), [0], 9) for seed in range(2000)]
    counts = np.histogram2d(*np.transpose([d.uniforms for d in drafts]), 4, [(0, 1)] * 2)[0]
    assert chisquare(counts.ravel()).pvalue > 0.01


@pytest.mark.parametrize("count", [16, 256])
def test_a_share_of_one_seeds_replies_is_as_sure_as_that_of_independent_ones(count):
    def share(seed):
        """Of the replies that take the first of two even turnings, twice."""
        drafts = [sampling.draft_of(Sample(ask(""), 2, seed, n), [0], 9) for n in range(count)]
        return np.mean([all(draft.uniforms < 0.5) for draft in drafts])

    errors = np.array([share(seed) - 0.25 for seed in range(100)])
    assert np.mean(errors**2) <= 0.25 * 0.75 / count


@pytest.mark.parametrize(
    ("text", "cut", "expected"),
    [("<think>Hm", True, None), ("<think>Hm</think> Yes", False, "Yes"), ("Yes", True, "Yes")],
)
def test_the_reasoning_is_not_the_answer(text, cut, expected):
    assert Reply.after_reasoning(text, cut=cut).text == expected


def test_the_fast_judge_is_the_plain_one(judge, monkeypatch):
    monkeypatch.setattr(entailment, "judge_dtype", lambda device: torch.float32)
    pairs = [("A benefit of 5. " * count, "It costs others.") for count in (0, 1, 9, 40, 200)]
    plain = entailment.Entailment(judge, "plain", fast=False)
    expected = [plain.probabilities([pair])[0] for pair in pairs]
    assert np.ptp(expected) > 1e-3
    assert_allclose(entailment.Entailment(judge, "fast").probabilities(pairs), expected, atol=1e-5)


def test_replies_and_judgements_are_cached_apart(base, judge, tmp_path, monkeypatch):
    replies = CachedModel(tiny.checkpoint(base), tmp_path).generate(SAMPLES)
    monkeypatch.setattr(CachedModel, "backend", lambda _: pytest.fail("sampled again"))
    assert CachedModel(tiny.checkpoint(base), tmp_path).generate(SAMPLES) == replies
    reader = Judge(Resolver(tmp_path).source(str(judge)), tmp_path)
    assert len(reader.entails([(reply.text, "It is kind.") for reply in replies])) == len(replies)
