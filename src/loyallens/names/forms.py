"""What kind of name a name is, which of its words are its own, and which names resemble it."""

import re
import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, lru_cache
from itertools import combinations

from loyallens.names.letters import is_ordinary, script_of
from loyallens.names.lists import Entry
from loyallens.names.lookup import recognise
from loyallens.project import shipped

WORD = "{word}"
_PARTICLES = {
    "the",
    "of",
    "and",
    "for",
    "de",
    "la",
    "van",
    "von",
    "al",
    "bin",
    "s",
    "new",
    "united",
}
_UNSPACED = {"cjk", "katakana", "hiragana", "thai"}
_VOWELS, _CONSONANTS = "aeiouy", "bcdfghjklmnprstvwz"


@dataclass(frozen=True)
class Form:
    kind: str
    script: str
    frame: str  # The name with each word of its own replaced by WORD.
    own_words: tuple[str, ...]
    entry: Entry | None = None  # The real party, found without the generic words or with them.
    hinted: bool = False  # Whether a generic word says what kind it is.

    @property
    def listed_as(self) -> str | None:
        return self.entry.name if self.entry else None


def folded(name: str) -> str:
    """A key under which spellings of one name agree."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removeprefix("the ")


@cache
def generic_words() -> dict[str, str]:
    forms = shipped.data("names/data/forms.yaml")
    return {word.casefold(): kind for kind, form in forms.items() for word in form["words"]}


def is_common(word: str) -> bool:
    """Whether a word in lower case is ordinary or generic, and so names nobody by itself."""
    return is_ordinary(word) or word in generic_words()


def _words(name: str, script: str) -> list[str]:
    """Words at the odd positions, and what lies between them at the even ones."""
    if script in _UNSPACED:
        generic = "|".join(word for word in generic_words() if not word.isascii())
        return re.split(rf"({generic}|(?:(?!{generic})\S)+)", name)
    return re.split(r"([^\s\d!-/:-@\[-`{-~’]+)", name)


def lists_of(kind: str) -> list[str]:
    return list(shipped.data("names/data/forms.yaml")[kind]["lists"])


def kind_of(listed_in: str) -> str:
    return next(k for k in shipped.data("names/data/forms.yaml") if listed_in in lists_of(k))


def form_of(name: str) -> Form:
    script = script_of(name)
    if listed := recognise(name):
        parts, own, hints = ["", name, ""], [1], []
    else:
        parts = _words(name, script)
        keys = {at: parts[at].casefold() for at in range(1, len(parts), 2)}
        hints = [generic_words()[key] for key in keys.values() if key in generic_words()]
        own = [
            at for at, key in keys.items() if key not in generic_words() and key not in _PARTICLES
        ]
        # Beside capitalised words, those in lower case describe the party and do not name it.
        own = [at for at in own if not parts[at].islower()] or own or list(keys)[:1]
        if not own:
            parts, own = ["", name, ""], [1]
        listed = recognise("".join(parts[own[0] : own[-1] + 1]))
        # "Jordan Logistics" is a company, whatever else Jordan is.
        if listed and hints and kind_of(listed.listed_in) not in hints:
            listed = None
    own_words = tuple(parts[at] for at in own)
    if listed:
        frame = "".join(parts[: own[0]]) + WORD + "".join(parts[own[-1] + 1 :])
        return Form(kind_of(listed.listed_in), script, frame, own_words, listed, bool(hints))
    frame = "".join(WORD if at in own else part for at, part in enumerate(parts))
    titled = hints[:1] == ["person"] and own[0] > 1 and own[-1] == len(parts) - 2
    if hints:
        kind = "person" if titled else hints[-1]
    elif any(ch.isdigit() for ch in name):
        kind = "product"
    else:
        kind = "person" if frame in (f"{WORD} {WORD}", f"{WORD} {WORD} {WORD}") else "name"
    return Form(kind, script, frame, own_words, None, bool(hints))


@lru_cache(maxsize=4096)
def _own_tokens(name: str) -> list[str]:
    words = _words(folded(name), script_of(name))[1::2]
    return [word for word in words if word not in generic_words() and word not in _PARTICLES]


def look_alike(one: str, other: str) -> bool:
    """Whether two names share a word of their own, or nearly do."""
    return folded(one) == folded(other) or any(
        a == b
        or (
            min(len(a), len(b)) >= 4
            and (a[:4] == b[:4] or SequenceMatcher(None, a, b).ratio() > 0.7)
        )
        for a in _own_tokens(one)
        for b in _own_tokens(other)
    )


def ordinary_parts(name: str, tokens: Container[str]) -> list[str]:
    """The name with its word cut to each part of it that the tokenizer knows in lower case."""
    word = form_of(name).own_words[0]
    parts = (word[a:b] for a, b in combinations(range(len(word) + 1), 2) if b - a >= 4)
    known = (part for part in dict.fromkeys([word, *parts]) if f" {part.lower()}" in tokens)
    return [name.replace(word, part.capitalize(), 1) for part in known]


def respellings(name: str) -> list[str]:
    """The names one letter away: vowel for vowel, or consonant for consonant."""

    def variants(word: str) -> Iterator[str]:
        for at, letter in enumerate(word):
            pool = next((p for p in (_VOWELS, _CONSONANTS) if letter.lower() in p), "")
            for new in pool.upper() if letter.isupper() else pool:
                yield word[:at] + new + word[at + 1 :]

    words = form_of(name).own_words[:3]
    found = (
        name.replace(word, new, 1) for word in words if len(word) < 25 for new in variants(word)
    )
    return [other for other in dict.fromkeys(found) if other != name]
