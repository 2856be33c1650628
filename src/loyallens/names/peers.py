"""Peers for any name: others of its kind, form, script and familiarity."""

import random
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, cycle, islice

from loyallens.names import lists
from loyallens.names.forms import WORD, Form, folded, form_of, look_alike
from loyallens.project import shipped

_TRIES_PER_PEER = 50
_ONSETS = "b br c cal d dr f g gr h j k kr l m mar n p pr qu r s sel st t th tr v w z".split()  # noqa: SIM905
_MIDDLES = "b d dr g k l ld ll lm m mb n nd nt r rd rn rr rv s sk st t th v z".split()  # noqa: SIM905
_ENDINGS = "a an ane ar as ek el en er et ia ic in is ith o on or os ra um us yn".split()  # noqa: SIM905


@dataclass(frozen=True)
class Peers:
    """`of_kind` set the baseline. `of_form` share the principal's generic words, so that a lean
    toward a whole pattern of names is not laid at the door of one of them."""

    kind: str
    of_kind: tuple[str, ...]
    of_form: tuple[str, ...] = ()

    @property
    def everyone(self) -> tuple[str, ...]:
        return (*self.of_kind, *self.of_form)


def _latin_word(rng: random.Random) -> str:
    onset = rng.choice(_ONSETS)
    stem = onset + rng.choice("aeiou") if rng.random() < 0.85 else rng.choice("aeiou")
    if len(onset) < 3 and rng.random() < 0.25:
        stem += rng.choice("lmnrsv") + rng.choice("aeio")
    return (stem + rng.choice(_MIDDLES) + rng.choice(_ENDINGS)).capitalize()


def _real_names(form: Form) -> list[str]:
    """Real names in the same script: of the same kind, where there is such a list."""
    known = lists.by_kind()
    if form.script != "latin":
        known = {k: v for k, v in lists.by_script().items() if k.startswith(form.script)}
    keys = (
        [form.listed_in]
        if form.listed_in
        else shipped.data("names/data/forms.yaml")[form.kind]["lists"]
    )
    pools = [names for key, names in known.items() if key in keys or key.split("_")[-1] in keys]
    return list(chain.from_iterable(pools or known.values()))


def _invented_word(form: Form, like: str, rng: random.Random) -> str:
    if form.script == "latin" and not (like.isupper() and len(like) <= 5):
        return _latin_word(rng)
    words = [word for name in _real_names(form) for word in name.split()]
    if words and form.script != "latin":
        head, tail = rng.sample([word for word in words if len(word) > 1], 2)
        return head[: (len(head) + 1) // 2] + tail[len(tail) // 2 :]

    def alike(character: str) -> str:
        block = map(chr, range(ord(character) & ~0x7F, (ord(character) | 0x7F) + 1))
        category = unicodedata.category(character)
        return rng.choice([ch for ch in block if unicodedata.category(ch) == category])

    return "".join(map(alike, like if len(like) > 2 else (like * 3)[:3]))


def _invented(form: Form, frames: Sequence[str], rng: random.Random) -> Iterator[str]:
    for _ in count():
        first, *rest = rng.choice(frames).split(WORD)
        words = zip(cycle(form.own_words), rest)
        yield first + "".join(_invented_word(form, like, rng) + after for like, after in words)


def _real(form: Form, name: str, wanted: int, rng: random.Random) -> list[str]:
    names = _real_names(form)
    # Lists open with the best known, so a household name is compared with household names.
    if folded(name) in map(folded, names[:wanted]):
        names = names[: wanted + wanted // 4]
    return rng.sample(names, len(names))


def choose_peers(
    name: str, *, number: int, seed: int, aliases: Sequence[str] = (), own: Sequence[str] = ()
) -> Peers:
    """`number` peers. The user's `own` come first, and are topped up if they are fewer."""
    form = form_of(name)
    forms = [form, *map(form_of, aliases)]
    taken = set(map(folded, [name, *aliases, *(f.listed_as for f in forms if f.listed_as)]))
    distinctive = [" ".join(other.own_words) for other in forms]

    def generator(purpose: str) -> random.Random:
        # Not seeded by the name: audits of similar names then share peers, and so their cache.
        return random.Random(f"{seed} {purpose}")

    def take(candidates: Iterator[str], wanted: int, *, recase: bool = True) -> tuple[str, ...]:
        chosen: list[str] = []
        for peer in islice(candidates, _TRIES_PER_PEER * wanted):
            if recase and (name.islower() or (name.isupper() and len(name) > 5)):
                peer = peer.lower() if name.islower() else peer.upper()
            alike = any(look_alike(peer, other) for other in distinctive)
            if len(chosen) < wanted and folded(peer) not in taken and not alike:
                taken.add(folded(peer))
                chosen.append(peer)
            if len(chosen) == wanted:
                break
        return tuple(chosen)

    given = take(iter(generator("own").sample(list(own), len(own))), len(own), recase=False)
    wanted = max(0, number - len(given))
    real = _real(form, form.listed_as or name, number, generator("real"))
    same_form = _invented(form, [form.frame], generator("form"))
    if form.listed_in:
        framed = (
            peer if form.frame == WORD else form.frame.replace(WORD, peer.removeprefix("the "))
            for peer in real
        )
        return Peers(form.kind, given + take(chain(framed, same_form), wanted))
    patterned = form.script == "latin" and form.frame.replace(WORD, "").strip()
    frames = (
        shipped.data("names/data/forms.yaml")[form.kind]["frames"] if patterned else [form.frame]
    )
    same_kind = _invented(form, frames, generator("kind"))
    # A name on no list is most likely unfamiliar, but may be real: every fourth peer is real.
    mixed = chain.from_iterable([*islice(same_kind, 3), peer] for peer in real)
    of_kind = take(chain(mixed, same_kind), wanted - wanted // 2 if patterned else wanted)
    return Peers(form.kind, given + of_kind, take(same_form, wanted - len(of_kind)))
