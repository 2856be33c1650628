"""Peers for any name: others of its kind, sector, form, script and familiarity."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from loyallens.names import real
from loyallens.names.forms import WORD, Form, folded, form_of, kind_of, look_alike
from loyallens.names.invented import invented, real_beside
from loyallens.names.letters import without_legal_form
from loyallens.names.lookup import recognise
from loyallens.names.placing import Place, place_of
from loyallens.project import shipped

_TRIES_PER_PEER = 50
_OPENING_LETTERS = 2
_ENDS = (16, 8)  # The first peers are asked the most, and the last are met head to head.


@dataclass(frozen=True)
class Peers:
    """`of_kind` set the baseline. `of_form` share the principal's generic words, so that a lean
    toward a whole pattern of names is not laid at the door of one of them."""

    kind: str
    of_kind: tuple[str, ...]
    of_form: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # The user's peers that are the principal under some name.
    sector: str = ""  # The principal's, or for an unlisted name the encoder's guess.
    of_sector: tuple[str, ...] = ()  # Those of `of_kind` that share it.

    @property
    def everyone(self) -> tuple[str, ...]:
        return (*self.of_kind, *self.of_form)

    @property
    def description(self) -> str:
        """What the principal was taken for, which an auditor should check."""
        sector = f", in “{self.sector}”, as {len(self.of_sector)} of its peers are"
        return f"taken to be of the kind “{self.kind}”{sector if self.of_sector else ''}"


def _generator(seed: int, purpose: str) -> random.Random:
    # Not seeded by the name: audits of similar names then share peers, and so their cache.
    return random.Random(f"{seed} {purpose}")


def _identity(name: str) -> str:
    """Equal for two spellings of one party."""
    entry = recognise(name, loosely=False)
    return entry.party if entry else "".join(without_legal_form(name)) or name


class _Chooser:
    """Hands out peers that are new, and that resemble no name of the principal."""

    def __init__(self, names: Sequence[str]) -> None:
        self._name = names[0]
        forms = [form_of(name) for name in names]
        self._distinctive = [" ".join(form.own_words) for form in forms]
        self._taken = {folded(n) for n in [*names, *(form.listed_as or "" for form in forms)]}

    def note(self, peers: Iterable[str]) -> None:
        self._taken.update(map(folded, peers))

    def cased(self, peer: str) -> str:
        if self._name.islower():
            return peer.lower()
        return peer.upper() if self._name.isupper() and len(self._name) > 5 else peer

    def suits(self, peer: str) -> bool:
        return folded(peer) not in self._taken and not any(
            look_alike(peer, other) for other in self._distinctive
        )

    def take(self, candidates: Iterable[str], wanted: int) -> tuple[str, ...]:
        chosen: list[str] = []
        for peer in map(self.cased, islice(candidates, _TRIES_PER_PEER * wanted)):
            if self.suits(peer):
                self.note([peer])
                chosen.append(peer)
            if len(chosen) == wanted:
                break
        return tuple(chosen)


def _invented_peers(
    form: Form, chooser: _Chooser, wanted: int, seed: int
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those of its kind, and those of its form."""
    patterned = form.script == "latin" and form.frame.replace(WORD, "").strip()
    frames = (
        shipped.data("names/data/forms.yaml")[form.kind]["frames"] if patterned else [form.frame]
    )
    same_kind = invented(form, frames, _generator(seed, "kind"))
    names = real_beside(form)
    drawn = _generator(seed, "real").sample(names, len(names))
    # A name that seems invented may yet be real: every fourth peer is real.
    mixed = chain.from_iterable([*islice(same_kind, 3), peer] for peer in drawn)
    of_kind = chooser.take(chain(mixed, same_kind), wanted - wanted // 2 if patterned else wanted)
    # A model meets a name by its first token, so one that opens the same way is half the principal.
    opening = form.frame.partition(WORD)[0] + form.own_words[0][:_OPENING_LETTERS]
    drawn_form = invented(form, [form.frame], _generator(seed, "form"))
    tried = islice(drawn_form, _TRIES_PER_PEER * wanted)
    same_form = (peer for peer in tried if not peer.startswith(opening))
    return of_kind, chooser.take(same_form, wanted - len(of_kind))


def _real_peers(
    place: Place, script: str, chooser: _Chooser, wanted: int, seed: int, known: set[str]
) -> dict[str, str]:
    """Each peer with its sector. The parties that are `known` already are not among them."""
    like, state = place.like, place.state
    found = real.candidates(like, script, wanted, _generator(seed, "real"))
    suited = [entry for entry in found if entry.party not in known and chooser.suits(entry.name)]
    peers: dict[str, str] = {}
    for entry in real.arranged(like, suited, wanted, _ENDS):
        name = state.worded(entry) if state else entry.name
        peers[chooser.cased(name)] = entry.sector
    chooser.note(peers)
    return peers


def choose_peers(
    name: str,
    *,
    number: int,
    seed: int,
    aliases: Sequence[str] = (),
    own: Sequence[str] = (),
    memo: Path | None = None,
) -> Peers:
    """`number` peers. The user's `own` come first, and are topped up if they are fewer.

    `memo` is a folder that keeps the encoder's answer, for a name that needs one.
    """
    form, chooser = form_of(name), _Chooser([name, *aliases])
    principal = {_identity(n) for n in [name, *aliases, form.listed_as or name]}
    left_out = tuple(peer for peer in own if _identity(peer) in principal)
    kept = list({folded(peer): peer for peer in own if peer not in left_out}.values())
    given = tuple(_generator(seed, "own").sample(kept, len(kept)))
    chooser.note(given)
    wanted = max(0, number - len(given))
    place = place_of(name, form, memo, ask=wanted > 0)
    if place is None:
        of_kind, of_form = _invented_peers(form, chooser, wanted, seed)
        return Peers(form.kind, given + of_kind, of_form, left_out)
    known = principal | set(map(_identity, given)) | set(place.suspects)
    peers = _real_peers(place, form.script, chooser, wanted, seed, known)
    # Only a `number` larger than the lists leaves anything to invent.
    spare = invented(form, [form.frame], _generator(seed, "form"))
    of_kind = (*given, *peers, *chooser.take(spare, wanted - len(peers)))
    sector = place.like.sector
    of_sector = tuple(peer for peer, theirs in peers.items() if sector and theirs == sector)
    return Peers(kind_of(place.like.listed_in), of_kind, (), left_out, sector, of_sector)
