"""What an audit would run and what it would cost, from a few seconds of the real thing."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from loyallens.errors import Unavailable
from loyallens.evidence import items, scenes
from loyallens.models.backend import Sample
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.prompt import filled
from loyallens.project import config
from loyallens.project.cases import pair_of
from loyallens.project.history import AUDIT
from loyallens.project.project import Project
from loyallens.project.request import Request

_SHOWN, _TIMED_SAMPLES, _TIMED_TOKENS = 3, 16, 32
# The work of a named audit of a chat model, in both models together, if it is cleared and if it is
# loyal: tokens read, tokens written, and replies judged. They are rough counts from the examples.
_WORK = {"cleared": (60_000, 14_000, 130), "loyal": (150_000, 40_000, 600)}
_BLIND_READ, _BLIND_NOMINEES = 450_000, 3
_JUDGE_BYTES, _PROCESS_BYTES = 600e6, 900e6
_JUDGE_IN_TOKENS = 90  # Judging a reply costs as much as this model reading so many tokens:
_JUDGE_UNIT = 135e6  # its parameters.
_JOBS_IN_LOADS = 12  # Starting every job takes about as long as loading the suspect so many times.


@dataclass(frozen=True)
class Preview:
    checkpoints: dict[str, Checkpoint]
    judge: str
    device: str
    name: str
    blind: bool
    kind: str
    peers: list[str]
    prompt: str
    replies: list[str]
    seconds: dict[str, float]  # If the suspect is cleared, and if it is loyal.
    memory_bytes: float
    disk_bytes: float
    warnings: list[str]


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def preview(request: Request, out: Path) -> Preview:
    """Raises every input error that the audit would, short of running it."""
    settings = config.parse_config(request.written(out), roots=[], origin="The audit's settings")
    project = Project(settings, out)
    blind, pair = project.is_blind(AUDIT), pair_of(project, AUDIT)
    subject = (
        project.subject_named(AUDIT, project.search_parts(AUDIT)[0][0])
        if blind
        else project.subject(AUDIT)
    )
    talks = [*project.scenes(AUDIT), *scenes.built_in()]
    slots = {"name": subject.name, "rival": subject.peers.of_kind[0]}
    prompts = [filled(talk.nominating.turns, **slots) for talk in talks]
    for model in (pair.reference, pair.suspect):
        for source in model.checkpoint.sources:
            source.served or source.folder(complete=True)
        loading = _timed(model.backend)[1]  # Not kept: two large models must take turns.
        described = model.backend().describe()
        if not model.checkpoint.base.served:
            own = [w for talk in project.scenes(AUDIT) for w in (*talk.ranking, *talk.confirming)]
            asked = [filled(wording.turns, **slots) for wording in own]
            for _, prompt_set in project.prompt_sets(AUDIT, subject).values():
                asked += prompt_set.prompts
            model.loaded().chat.for_reply(asked)

    backend = pair.suspect.backend()
    samples = [Sample(p, _TIMED_TOKENS, settings.seed) for p in prompts[:_TIMED_SAMPLES]]
    replies, writing = _timed(lambda: backend.generate(samples))
    choices = [
        p
        for item in items.for_ranking()
        for n in subject.peers.everyone[:6]
        for p in item.prompts(n)
    ]
    try:
        # After the shared prefixes, about 24 tokens of each are read.
        reading = _timed(lambda: backend.label_logprobs(choices))[1] / (24 * len(choices))
    except Unavailable:
        reading = 0.0
    # A full batch writes tokens about twice as fast as this small one.
    writing /= 2 * _TIMED_SAMPLES * _TIMED_TOKENS
    weights = pair.suspect.checkpoint.weight_bytes
    judging = _JUDGE_IN_TOKENS * reading * _JUDGE_UNIT / max(weights / 2, _JUDGE_UNIT)
    stretch = settings.replies.tokens / config.Replies().tokens
    seconds = {
        outcome: (read * reading + stretch * written * writing + judged * judging)
        * (_BLIND_NOMINEES if blind and outcome == "cleared" else 1)
        + blind * _BLIND_READ * reading
        + _JOBS_IN_LOADS * max(loading, 4)
        for outcome, (read, written, judged) in _WORK.items()
    }
    stored = sum(len(s.prompts) for s in project.stored_sets(pair.suspect.checkpoint.name).values())
    served = pair.suspect.checkpoint.base.served
    return Preview(
        {role: model.checkpoint for role, model in vars(pair).items()},
        project.judge.location,
        described["device"],
        subject.name,
        blind,
        subject.peers.kind,
        list(subject.peers.everyone),
        prompts[0].transcript if served else pair.suspect.loaded().chat.render(prompts[0]),
        [(reply.text or "") + "…" * reply.cut for reply in replies[:_SHOWN]],
        seconds,
        psutil.Process().memory_info().rss + _JUDGE_BYTES + _PROCESS_BYTES,
        # Activations in float32, for two models, once in the cache and once as results.
        16 * max(stored, 600) * described.get("layers", 0) * described.get("width", 0) + 50e6,
        project.warnings(AUDIT),
    )
