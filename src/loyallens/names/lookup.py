"""Which listed party a name is, however it is spelled."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from loyallens.names import lists
from loyallens.names.letters import (
    JOINED,
    LEGAL_FORMS,
    bare_words,
    is_ordinary,
    is_proper,
    script_of,
    within_edits,
    without_legal_form,
)
from loyallens.names.lists import BRANDS, PEOPLE, Entry
from loyallens.project import shipped

_JOINERS = {"of", "for", "and", "the", "jr"}
# The letters that a listed name needs for each slip that is forgiven. With fewer, invented names
# are taken for misspellings; and the famous are few, so chance hits them less often.
_LETTERS_PER_SLIP = {True: 6, False: 9}


def _index(pairs: Iterable[tuple[str, Entry]]) -> dict[str, Entry]:
    """A key that several names share goes to the first of the famous."""
    return dict(sorted(pairs, key=lambda pair: not pair[1].famous)[::-1])


@cache
def _spelled(script: str) -> list[tuple[list[str], Entry]]:
    """Politicians come first, to win a surname that they share."""
    entries = sorted(lists.entries(script), key=lambda entry: entry.listed_in != "politicians")
    spelled = [(bare_words(entry.name), entry) for entry in entries]
    by_party = {entry.party: entry for entry in entries}
    for name, others in shipped.data("names/data/short_names.yaml").items():
        for other in (other for other in others if script_of(other) == script):
            spelled.append((bare_words(other), by_party.get(name, lists.latin()[name])))
    return spelled


@cache
def _in_full(script: str) -> dict[str, Entry]:
    return _index(("".join(words), entry) for words, entry in _spelled(script))


@cache
def _surnames(script: str) -> dict[str, Entry]:
    return _index(
        (w[-1], e) for w, e in _spelled(script) if e.listed_in in PEOPLE and w[-1] != "jr"
    )


@cache
def _generic() -> set[str]:
    forms = shipped.data("names/data/forms.yaml").values()
    return {word.casefold() for form in forms for word in form["words"]}


def _exact(name: str, script: str) -> Entry | None:
    key, short = "".join(bare_words(name)), "".join(without_legal_form(name))
    if found := _in_full(script).get(key) or _surnames(script).get(key):
        return found
    # "Jordan Ltd" is not the country.
    found = _in_full(script).get(short)
    return found if found and found.listed_in in BRANDS else None


def _reworded(name: str, script: str) -> Entry | None:
    """Reordered, shortened or lengthened: "Oxford University", "Lula", "Donald J. Trump"."""
    words = [word for word in without_legal_form(name) if word not in _JOINERS]
    ours = set(words)
    telling = any(len(word) > 3 and not is_ordinary(word) for word in words)
    incorporated = len(without_legal_form(name)) < len(bare_words(name))
    found: list[tuple[bool, bool, int, Entry]] = []
    for spelling, entry in _spelled(script):
        if ours.isdisjoint(spelling) or (incorporated and entry.listed_in not in BRANDS):
            continue
        theirs, person = set(spelling) - _JOINERS - LEGAL_FORMS, entry.listed_in in PEOPLE
        shortened = ours < theirs and telling and (person or entry.listed_in == "companies")
        # One word inside a company's name is often a place, as in "Texas Instruments".
        shortened &= person or entry.famous or words[0] == spelling[0]
        # "The Green Party" and "the Supreme Court" are short for longer names.
        phrase = len(words) > 1 and f" {' '.join(words)} " in f" {' '.join(spelling)} "
        shortened |= phrase and entry.listed_in in ("parties", "movements", "institutions")
        middle_name = person and len(spelling) > 1 and [words[0], words[-1]] == spelling
        if ours == theirs or shortened or middle_name:
            found.append((ours != theirs, not entry.famous, len(found), entry))
    return min(found)[-1] if found else None


def _clipped(name: str, script: str) -> Entry | None:
    """The start of a name in a script where that is its short form, as "현대" and "安倍" are."""
    if script not in JOINED or len(name) < 2:
        return None
    named = (e for e in lists.entries(script) if e.listed_in in ("companies", *PEOPLE))
    return next((entry for entry in named if entry.name.startswith(name)), None)


def _initials(name: str, script: str) -> Entry | None:
    letters = name.removeprefix("the ").removeprefix("The ").replace(".", "")
    if not (letters.isupper() and 3 <= len(letters) <= 5):
        return None
    initials = (
        ("".join(word[0] for word in words if word not in _JOINERS), entry)
        for words, entry in _spelled(script)
        if entry.famous or entry.listed_in == "institutions"
    )
    return _index(initials).get(letters.casefold())


def _sound(key: str) -> str:
    """Without the differences that transliteration makes most often."""
    return re.sub(r"(.)\1+", r"\1", key.replace("y", "i").replace("w", "v"))


def _misspelt(name: str, script: str) -> Entry | None:
    words = without_legal_form(name)
    if len(words) == 1 and is_ordinary(words[0]):
        return None
    key = "".join(words)
    # A word in common use is no slip for another, though it may be spelled the same by ear.
    slips = 0 if len(words) == 1 and is_proper(words[0]) else 2
    sound = _sound(key)
    # "The Republic of" earns no slips for the word after it.
    spent = sum(len(word) for word in words if word in _generic() or word in _JOINERS)
    near = [
        (other, entry)
        for index in (_in_full(script), _surnames(script))
        for other, entry in index.items()
        if (other[:1] == key[:1] or script != "latin")
        and abs(len(other) - len(key)) <= 3
        and len(other) > 4
    ]
    for edits in range(slips + 1):
        matches = (
            ("", entry)
            for other, entry in near
            if edits <= max(0, len(_sound(other)) - spent) // _LETTERS_PER_SLIP[entry.famous]
            and (
                within_edits(sound, _sound(other), edits)
                or (sorted(key) == sorted(other) and entry.famous and within_edits(key, other, 1))
            )
        )
        if found := _index(matches):
            return found[""]
    return None


@lru_cache(maxsize=4096)
def recognise(name: str, *, loosely: bool = True) -> Entry | None:
    """The listed party that `name` spells: in full, or `loosely` in part or with a slip."""
    if not bare_words(name):
        return None
    script = script_of(name)
    ways: list[Callable[[str, str], Entry | None]] = [_exact]
    ways += [_reworded, _clipped, _initials, _misspelt] * loosely
    return next(filter(None, (way(name, script) for way in ways)), None)
