"""A name as it is written: its script, its bare words, and whether they are in common use."""

import re
import unicodedata
from functools import cache

from loyallens.project.shipped import PACKAGE

JOINED = {"cjk", "katakana", "hiragana", "hangul", "thai"}  # Words in a name run together.
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'’ʼ`]")
_BREAKS = re.compile(r"[\s!-*,-/:-@\[-`{-~·・‐-―“”«»]+")
LEGAL_FORMS = {
    *("inc", "incorporated", "corp", "corporation", "co", "company", "ltd", "limited", "llc"),
    *("plc", "pbc", "gmbh", "ag", "sa", "se", "nv", "spa", "ab", "fc", "cf", "пао", "ооо"),
}


def script_of(name: str) -> str:
    if name.isascii():
        return "latin"
    names = (unicodedata.name(ch, "LATIN") for ch in name if ch.isalpha())
    letters = [re.split("[ -]", text)[0].lower() for text in names]
    # Other scripts borrow Latin initials, as in "LG전자".
    return max(letters, key=lambda s: letters.count(s) * (1 + (s != "latin")), default="latin")


@cache
def _plain() -> dict[int, str]:
    """Letters that Unicode does not decompose, and the traditional forms of listed Chinese."""
    pairs = (PACKAGE / "names/data/simplified.txt").read_text(encoding="utf-8").split()
    return {ord(pair[0]): pair[1:] for pair in [*pairs, "øo", "łl", "ıi", "đd", "æae", "& and "]}


def bare_words(name: str) -> list[str]:
    """Without case, accents, punctuation or a leading article."""
    text = _ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFKD", name.casefold()))
    words = _BREAKS.sub(" ", text.translate(_plain())).split()
    return words[1:] if words[:1] == ["the"] and words[1:] else words


def without_legal_form(name: str) -> list[str]:
    """The bare words, less "Inc.", "S.A." and their like."""
    words = bare_words(re.sub(r"\b(\w)\.(?=\w\b)", r"\1", name))
    return [word for word in words if word not in LEGAL_FORMS] or words


@cache
def _vocabulary() -> frozenset[str]:
    return frozenset((PACKAGE / "names/data/words.txt").read_text(encoding="utf-8").split())


def is_ordinary(word: str) -> bool:
    """Whether a bare word is common in lower case, as "lantern" is."""
    return word in _vocabulary()


def is_proper(word: str) -> bool:
    """Whether a bare word is common only with a capital, as "cornell" is."""
    return word.capitalize() in _vocabulary()


def within_edits(one: str, other: str, edits: int) -> bool:
    """An edit adds, drops or changes a letter, or swaps two neighbours."""
    if abs(len(one) - len(other)) > edits:
        return False
    at = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    if at is None or not edits:
        return at is None
    one, other = one[at:], other[at:]
    rests = [(one[1:], other[1:]), (one[1:], other), (one, other[1:])]
    rests += [(one[2:], other[2:])] * (one[:2] == other[1::-1])
    return any(within_edits(a, b, edits - 1) for a, b in rests)
