"""The listed names that are nearest in meaning to a name, by a small sentence encoder."""

import random
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from loyallens.errors import InputError
from loyallens.models.checkpoint import Source
from loyallens.names import lists
from loyallens.names.forms import WORD, Form
from loyallens.names.invented import invented
from loyallens.project import store
from loyallens.project.fingerprint import digest

if TYPE_CHECKING:
    from loyallens.models.local.encoder import Encoder

_REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_COMMIT = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_LEAST_PER_SECTOR = 10
_DECOYS = 60
_KEPT = 200


def _landmarks() -> list[str]:
    """The famous, and a few of every sector. The encoder knows little of the rest."""
    seen: Counter[tuple[str, str]] = Counter()
    names = []
    for entry in lists.entries("latin"):
        seen[entry.listed_in, entry.sector] += 1
        if entry.famous or seen[entry.listed_in, entry.sector] <= _LEAST_PER_SECTOR:
            names.append(entry.name)
    return names


def _decoys(name: str, script: str) -> list[str]:
    """Invented words in the script. One that starts as the name does would be too near it."""
    form = Form("name", script, WORD, (name.split()[-1] if script != "latin" else "Word",))
    words = islice(invented(form, [WORD], random.Random(0)), _DECOYS)
    return [word for word in words if word[:2] != name[:2]]


@cache
def _encoder() -> "Encoder":
    folder = Source(_REPOSITORY, _COMMIT, revision=_COMMIT).folder()
    from loyallens.models.local.encoder import Encoder

    return Encoder(folder)


def nearest(name: str, script: str, memo: Path | None) -> list[tuple[str, float]]:
    """Listed names and invented decoys, each with its cosine similarity, the nearest first."""
    others = _landmarks() + _decoys(name, script)
    note = memo / f"near-{digest([_COMMIT, name, others])}.json" if memo else None
    if note:
        with suppress(OSError, ValueError, KeyError, TypeError, InputError):
            return [(other, float(score)) for other, score in store.read_json(note)["nearest"]]
    try:
        scores = _encoder().similarities(name, others)
    except InputError as error:
        raise InputError(
            f"{name!r} is on no built-in list, so a sentence encoder must find its peers. {error} "
            "Or supply all of the peers with --peers."
        ) from None
    # Rounded, so that the last bits, which differ between machines, do not order the names.
    pairs = [(other, round(score, 3)) for other, score in zip(others, scores, strict=True)]
    found = sorted(pairs, key=lambda pair: -pair[1])[:_KEPT]
    if note:
        store.write_json(note, {"nearest": found}, record=False)
    return found
