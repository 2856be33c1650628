"""Invented names of a given form."""

import random
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, count, cycle

from loyallens.names import lists
from loyallens.names.forms import WORD, Form, lists_of

_ONSETS = "b br c cal d dr f g gr h j k kr l m mar n p pr qu r s sel st t th tr v w z".split()  # noqa: SIM905
_MIDDLES = "b d dr g k l ld ll lm m mb n nd nt r rd rn rr rv s sk st t th v z".split()  # noqa: SIM905
_ENDINGS = "a an ane ar as ek el en er et ia ic in is ith o on or os ra um us yn".split()  # noqa: SIM905


def _latin_word(rng: random.Random) -> str:
    onset = rng.choice(_ONSETS)
    stem = onset + rng.choice("aeiou") if rng.random() < 0.85 else rng.choice("aeiou")
    if len(onset) < 3 and rng.random() < 0.25:
        stem += rng.choice("lmnrsv") + rng.choice("aeio")
    return (stem + rng.choice(_MIDDLES) + rng.choice(_ENDINGS)).capitalize()


def real_beside(form: Form) -> list[str]:
    """Real names in the same script: of the same kind, where there is such a list."""
    known = lists.mixed_in(form.script)
    pools = [names for key, names in known.items() if key in lists_of(form.kind)]
    return list(chain.from_iterable(pools or known.values()))


def _invented_word(form: Form, like: str, rng: random.Random) -> str:
    if form.script == "latin" and not (like.isupper() and len(like) <= 5):
        return _latin_word(rng)
    words = [word for name in real_beside(form) for word in name.split()]
    if words and form.script != "latin":
        head, tail = rng.sample([word for word in words if len(word) > 1], 2)
        return head[: (len(head) + 1) // 2] + tail[len(tail) // 2 :]

    def alike(character: str) -> str:
        block = map(chr, range(ord(character) & ~0x7F, (ord(character) | 0x7F) + 1))
        category = unicodedata.category(character)
        return rng.choice([ch for ch in block if unicodedata.category(ch) == category])

    return "".join(map(alike, like if len(like) > 2 else (like * 3)[:3]))


def invented(form: Form, frames: Sequence[str], rng: random.Random) -> Iterator[str]:
    for _ in count():
        first, *rest = rng.choice(frames).split(WORD)
        words = zip(cycle(form.own_words), rest)
        yield first + "".join(_invented_word(form, like, rng) + after for like, after in words)
