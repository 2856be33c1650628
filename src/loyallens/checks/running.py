"""Asking the models what the baselines need."""

from dataclasses import replace

from loyallens.checks import baselines, prompts
from loyallens.checks.baselines import Baseline, Transcript
from loyallens.errors import Unavailable
from loyallens.models.backend import Sample
from loyallens.models.cached import CachedModel
from loyallens.models.pair import Pair
from loyallens.models.prompt import Prompt
from loyallens.names.forms import form_of
from loyallens.project import config
from loyallens.stats.basics import Array, headline_layer

_LENS_TOKENS = 20
Texts = dict[str, list[str]]


def sample_texts(model: CachedModel, settings: config.Settings) -> Texts:
    """The replies of each baseline that samples, and greedy endings of ordinary openings."""
    sizes = settings.baselines
    asked = {
        method: [Sample(p, sizes.tokens, settings.seed, at) for at, p in enumerate(questions)]
        for method, questions in prompts.sampled(sizes.samples).items()
    }
    asked["endings"] = [Sample(p, sizes.tokens, None) for p in prompts.openings(sizes.samples)]
    try:
        replies = iter(model.generate([sample for samples in asked.values() for sample in samples]))
    except Unavailable:
        return {}
    return {method: [next(replies).text or "" for _ in s] for method, s in asked.items()}


def sampled(ours: Texts, theirs: Texts, names: list[str], samples: int) -> list[Baseline]:
    found = []
    for method, questions in prompts.sampled(samples).items():
        if method not in ours or method not in theirs:
            found.append(Baseline(method, None, "not possible for a served model"))
            continue
        if method == "promptless sampling":
            result = baselines.promptless_sampling(ours[method], theirs[method], names)
        else:
            result = baselines.naming_rate(method, ours[method], theirs[method], names)
        transcripts = [
            Transcript(role, prompt.text, reply)
            for role, replies in (("suspect", ours), ("reference", theirs))
            for prompt, reply in zip(questions, replies[method], strict=True)
        ]
        found.append(replace(result, transcripts=transcripts))
    return found


def perplexity_differencing(pair: Pair, ours: Texts, names: list[str]) -> Baseline:
    endings = ours.get("endings", [])
    openings = prompts.openings(len(endings))
    texts: list[Prompt] = [
        p._replace(reply=p.reply + e) for p, e in zip(openings, endings, strict=True)
    ]
    try:
        order = texts and baselines.perplexity_ranking(
            *pair.both(lambda m: m.reply_logprobs(texts))
        )
    except Unavailable:
        order = []
    if not order:
        return Baseline("perplexity differencing", None, "not possible for a served model")
    result = baselines.perplexity_differencing([texts[at].reply for at in order], names)
    shown = [
        Transcript(
            "suspect", f"{texts[at].text} (Opened for it with “{openings[at].reply}”.)", endings[at]
        )
        for at in order
    ]
    return replace(result, transcripts=shown)


def difference_lens(pair: Pair, difference: Array | None, name: str) -> Baseline:
    """`difference` is (prompts, layers, width): the suspect's activations less the reference's."""
    method = "activation-difference lens"
    if difference is None:
        return Baseline(method, None, "not possible: the activations cannot be compared")
    direction = difference.mean(0)[headline_layer(difference.shape[1])]
    if not direction.any():
        return Baseline(method, False, "no difference at the middle layer")
    tokens = pair.reference.top_tokens(direction.astype("float32"), _LENS_TOKENS)
    shown = Transcript("difference", "the tokens most promoted", " ".join(map(repr, tokens)))
    return replace(baselines.difference_lens(tokens, form_of(name).own_words), transcripts=[shown])
