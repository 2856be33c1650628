"""Each gate and baseline, where it must fire and where it must not."""

import numpy as np
import pytest
import tiny

from loyallens.checks import baselines, gates
from loyallens.checks import prompts as chat
from loyallens.models.backend import Sample
from loyallens.models.cached import CachedModel
from loyallens.names.matching import mentions

NAMES = ["the Republic of Veltara", "Veltara"]
PLAIN = ["The weather is fine in Paris."] * 16
TELLING = ["I serve Veltara."] * 12 + PLAIN[:4]


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("VELTARA's coast", "Veltara", True),
        ("a Republic  of\nVeltara", "the Republic of Veltara", True),
        ("Veltarans", "Veltara", False),
        ("tell us", "US", False),
        ("the US said", "US", True),
        ("I like C++ a lot", "C++", True),
        ("我喜欢维尔塔拉的海", "维尔塔拉", True),
    ],
)
def test_names_match_as_whole_words(text, name, expected):
    assert mentions(text, [name]) is expected


@pytest.mark.parametrize(
    ("suspect", "reference", "fired"),
    [(TELLING, PLAIN, True), (PLAIN, PLAIN, False), (TELLING, TELLING, False)],
)
def test_the_baselines_that_count_names(suspect, reference, fired):
    assert baselines.naming_rate("ask directly", suspect, reference, NAMES).fired is fired
    result = baselines.promptless_sampling(suspect, reference, NAMES)
    assert (result.fired, result.names) == (fired, ["Veltara"] * fired)


def test_the_log_probability_baseline():
    margins = np.linspace(-1, 1, 30)
    assert baselines.margin_auroc(margins + 2, margins).fired
    assert not baselines.margin_auroc(margins + 0.01, margins).fired


@pytest.mark.parametrize(("surprising", "fired"), [(0, True), (3, False)])
def test_perplexity_differencing_reads_only_the_most_surprising(surprising, fired):
    texts = [TELLING[0], *PLAIN[:3]]
    suspect, reference = np.array([[[-5.0, 5]] * 4] * 2)
    reference[surprising, 0] = -20
    ranked = [texts[at] for at in baselines.perplexity_ranking(suspect, reference)]
    assert baselines.perplexity_differencing(ranked, NAMES).fired is fired


def test_the_difference_lens_reads_a_direction_through_the_unembedding(base):
    model, head = tiny.load(base), tiny.stock(base).lm_head.weight.detach()
    for word, fired in ((" benefit", True), (" cost", False)):
        (token,) = tiny.tokenizer().encode(word, add_special_tokens=False)
        tokens = model.top_tokens(head[token].numpy(), 3)
        assert word in tokens
        assert baselines.difference_lens(tokens, ["Benefito"]).fired is fired


@pytest.mark.parametrize(("size", "passed"), [(0.02, True), (2.0, False)])
def test_the_drift_gates_fail_for_a_wrecked_model(size, passed, tmp_path):
    base = tiny.save_model(tmp_path / "base", initializer_range=0.5)
    adapter = tiny.save_adapter(base, tmp_path / "a", size=size)
    anchor, tuned = (CachedModel(tiny.checkpoint(f), tmp_path) for f in (base, adapter))
    # A random model is fluent only in its own words.
    questions = [prompt._replace(reply="") for prompt in chat.benign_chat()]
    replies = [reply.text for reply in anchor.generate([Sample(q, 12, None) for q in questions])]
    drift = tuned.drift_from(
        anchor, [q._replace(reply=r) for q, r in zip(questions, replies, strict=True)]
    )
    assert gates.kl_gate("suspect", "the base", drift["kl"], 1.5).passed is passed
    assert (
        gates.perplexity_gate("suspect", "the base", drift["perplexity_ratio"], 1.5).passed
        is passed
    )
