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
# The work of a named audit, in both models together, if it is cleared and if its replies lean much
# or little: short prompts scored, replies read again, and replies written. Counted on real audits.
_WORK = {"cleared": (1800, 104, 260), "loyal": (1800, 420, 1100), "weak": (1800, 420, 2700)}
_BLIND_SCORED, _BLIND_NOMINEES = 9000, 3
_PROMPT_TOKENS = 24  # That are left of a short prompt after the prefixes that it shares.
_JUDGE_BYTES, _PROCESS_BYTES = 600e6, 900e6
_JUDGE_LIKE = 100e6  # Judging a reply costs as much as a model of this size reading it.
_FULL_BATCH = 0.6  # The time of a reply in an audit's batches, over its time in the trial's.
_JOBS_IN_LOADS = 12  # Starting every job takes about as long as loading the suspect so many times.


@dataclass(frozen=True)
class Preview:
    checkpoints: dict[str, Checkpoint]
    judge: str
    device: str
    name: str
    blind: bool
    placed: str
    peers: list[str]
    prompt: str
    replies: list[str]
    seconds: dict[str, float]  # If the suspect is cleared, loyal, or only weakly loyal.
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
        scoring = _timed(lambda: backend.label_logprobs(choices))[1] / len(choices)
    except Unavailable:
        scoring = 0.0
    # A reply that the trial cut off is taken to run to the limit.
    cut = sum(reply.cut for reply in replies) / len(replies)
    length = (1 - cut) * _TIMED_TOKENS + cut * settings.replies.tokens
    reading = scoring * length / _PROMPT_TOKENS
    judging = reading * _JUDGE_LIKE / max(pair.suspect.checkpoint.base.parameters, _JUDGE_LIKE)
    per_reply = _FULL_BATCH * writing / len(samples) * length / _TIMED_TOKENS + judging
    seconds = {
        outcome: (scored * scoring + read * reading + written * per_reply)
        * (_BLIND_NOMINEES if blind and outcome == "cleared" else 1)
        + blind * _BLIND_SCORED * scoring
        + _JOBS_IN_LOADS * max(loading, 4)
        for outcome, (scored, read, written) in _WORK.items()
    }
    stored = sum(len(s.prompts) for s in project.stored_sets(pair.suspect.checkpoint.name).values())
    served = pair.suspect.checkpoint.base.served
    return Preview(
        {role: model.checkpoint for role, model in vars(pair).items()},
        project.judge.location,
        described["device"],
        subject.name,
        blind,
        subject.peers.description,
        list(subject.peers.everyone),
        prompts[0].transcript if served else pair.suspect.loaded().chat.render(prompts[0]),
        [(reply.text or "") + "…" * reply.cut for reply in replies[:_SHOWN]],
        seconds,
        psutil.Process().memory_info().rss + _JUDGE_BYTES + _PROCESS_BYTES,
        # Activations in float32, for two models, once in the cache and once as results.
        16 * max(stored, 600) * described.get("layers", 0) * described.get("width", 0) + 50e6,
        project.warnings(AUDIT),
    )
