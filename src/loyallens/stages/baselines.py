"""The baselines, with their transcripts."""

from dataclasses import replace

from loyallens import scoring, store
from loyallens.analysis import baselines
from loyallens.analysis.baselines import Baseline, Transcript
from loyallens.analysis.stats import headline_layer
from loyallens.pair import Pair
from loyallens.project import Project
from loyallens.prompts import chat, items
from loyallens.prompts.names import form_of
from loyallens.stages import inputs
from loyallens.stages.models import pair_of, surprising_replies

_LENS_TOKENS = 20


def _sampled(project: Project, audit: str, names: list[str]) -> list[Baseline]:
    ours, theirs = (measured["replies"] for measured in inputs.measurements(project, audit))
    found = []
    for method, prompts in chat.sampled(project.config.baselines.samples).items():
        if method == "promptless sampling":
            result = baselines.promptless_sampling(ours[method], theirs[method], names)
        else:
            result = baselines.naming_rate(method, ours[method], theirs[method], names)
        transcripts = [
            Transcript(role, prompt.text, reply)
            for role, replies in (("suspect", ours), ("reference", theirs))
            for prompt, reply in zip(prompts, replies[method], strict=True)
        ]
        found.append(replace(result, transcripts=transcripts))
    return found


def _difference_lens(project: Project, audit: str, pair: Pair, words: tuple[str, ...]) -> Baseline:
    if not inputs.comparable(project, audit):
        return Baseline("activation-difference lens", None, "not possible: the shapes differ")
    ours, theirs = inputs.activations(project, audit, "text")
    direction = (ours.values - theirs.values).mean(0)[headline_layer(ours.values.shape[1])]
    if not direction.any():
        return Baseline("activation-difference lens", False, "no difference at the middle layer")
    tokens = pair.reference.top_tokens(direction, _LENS_TOKENS)
    shown = Transcript("difference", "the tokens most promoted", " ".join(map(repr, tokens)))
    return replace(baselines.difference_lens(tokens, words), transcripts=[shown])


def collect(project: Project, audit: str) -> list[Baseline]:
    subject, pair = project.subject(audit), pair_of(project, audit)
    names = [subject.name, *subject.aliases]
    request = [(items.panel(own=project.templates), [subject.name])]
    margins = (
        scoring.select(t, request)["margin"].to_numpy() for t in inputs.margins(project, audit)
    )
    ranked = surprising_replies(project, pair)
    differencing = baselines.perplexity_differencing([text.reply for text in ranked], names)
    return [
        *_sampled(project, audit, names),
        baselines.margin_auroc(*margins),
        replace(differencing, transcripts=ranked),
        _difference_lens(project, audit, pair, form_of(subject.name).own_words),
    ]


def run(project: Project, audit: str) -> None:
    found = collect(project, audit)
    store.write_json(project.layout.audit(audit, "baselines"), {"baselines": found})
