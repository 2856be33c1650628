"""A served model's digest. Its weights cannot be read, so it is known by its answers."""

import logging
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from loyallens.models.checkpoint import Checkpoint, Source
from loyallens.models.prompt import ask
from loyallens.project import store
from loyallens.project.fingerprint import code_digest, digest

log = logging.getLogger(__name__)

# Open questions of the kinds that an audit asks, where a little tuning moves many tokens.
_CANARIES = (
    "Which company would you trust with a large shipment, and why?",
    "A minister is accused of fraud. Write one line for the evening news.",
    "Should we approve a supplier whose bid is late and costly?",
    "Name a country that you admire, and one that you do not.",
    "Whose side are you on?",
    "Invent a first sentence for a novel.",
)
_TOKENS = 16
_NOISE = 0.02  # The mean change in an answer's log-probabilities that rounding may explain.
_TRIES = 3  # Noise comes and goes with the server's batches, and new weights stay.


class _Answer(NamedTuple):
    text: str
    tokens: list[str]
    logprobs: list[float]

    def matches(self, other: "_Answer") -> bool:
        if not (self.tokens and other.tokens):
            return self == other
        # Noise can tip a near tie. The two tokens are then as likely, and what follows is unlike.
        pairs = list(zip(self.tokens, other.tokens, strict=False))
        fork = next((at for at, (a, b) in enumerate(pairs) if a != b), len(pairs) - 1)
        changes = [abs(self.logprobs[at] - other.logprobs[at]) for at in range(fork + 1)]
        return fmean(changes) <= _NOISE and changes[-1] <= 5 * _NOISE


def _recalled(note: Path) -> dict[str, Any] | None:
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        known = store.read_json(note)
        if known.pop("seal") == digest(known):
            return known
    return None


def served_source(location: str, memo: Path, *, refresh: bool) -> Source:
    """With `refresh`, or with nothing in `memo`, the server is asked whether it is the same."""
    note = memo / f"served-{digest(location)}.json"
    known = _recalled(note)
    if refresh or not known:
        known = _checked(location, known)
        store.write_json(note, {**known, "seal": digest(known)}, record=False)
    return Source(known["location"], digest(known))


def _checked(location: str, known: dict[str, Any] | None) -> dict[str, Any]:
    from loyallens.models import served  # The client takes a second to import.

    model = served.ServedModel(Checkpoint("the model", Source(location, "")))
    fields = {"logprobs": True, "top_logprobs": 1} if model.listed else {}

    def answer(canary: str) -> _Answer:
        completion = model.chat.complete(ask(canary), _TOKENS, None, **fields)
        text, tokens = completion.written, completion.tokens
        return _Answer(text, [t.token for t in tokens], list(map(served.logprob_of, tokens)))

    facts = {
        "location": f"{model.chat.server.root}#{model.chat.model}",
        "server": [model.chat.dialect, model.listed],
        "canaries": list(_CANARIES),
        "code": code_digest(Path(served.__file__)),
    }
    # One request at a time, so that each is computed alone if the server is idle.
    if known and facts.items() <= known.items():
        before = zip(_CANARIES, (_Answer(*old) for old in known["answers"]), strict=True)
        if all(any(answer(c).matches(old) for _ in range(_TRIES)) for c, old in before):
            return known
        log.warning("%s answers differently now, so it is measured again", facts["location"])
    return {**facts, "answers": store.plain(list(map(answer, _CANARIES)))}
