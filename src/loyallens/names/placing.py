"""Whether a name is real, and if it is, among which real names it belongs."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from loyallens.names import lists, neighbours
from loyallens.names.forms import Form, generic_words, kind_of, lists_of
from loyallens.names.letters import JOINED, bare_words, is_ordinary, is_proper, without_legal_form
from loyallens.names.lists import BRANDS, PEOPLE, Entry
from loyallens.names.lookup import recognise
from loyallens.names.states import State, head_of, state_in

_VOTERS = 10
_SHARPNESS = 8  # A neighbour's vote is its similarity to this power.
_VAGUE = 0.6  # Below this similarity, the encoder's neighbours tell the kind at best.
_GENERIC = 0.62  # A shared word such as "Industries" brings names nearly this close.
_KNOWN = 0.7  # From here up, it knows the name.
_SAME = 0.9  # From here up, a translation or another spelling.
_CERTAIN = 0.97
_LEAD_OVER_DECOYS = 0.05
_SUSPECTS = 3

_Near = list[tuple[Entry, float]]


@dataclass(frozen=True)
class Place:
    like: Entry  # The party itself, or what is known of it.
    state: State | None = None
    suspects: tuple[str, ...] = ()  # Listed parties that it may be, and that are no peers of it.


def _offshoot(name: str, form: Form) -> Entry | None:
    """The company or product behind "Lufthansa Cargo", "Claude 3" or "삼성전자"."""
    if form.script in JOINED:
        owners = (e for e in lists.entries(form.script) if e.listed_in == "companies")
        return next((e for e in owners if len(e.name) > 1 and name.startswith(e.name)), None)
    words = without_legal_form(name)
    for cut in range(len(words) - 1, 0, -1):
        head, rest = words[:cut], words[cut:]
        found = recognise(" ".join(head), loosely=False)
        if not found or found.listed_in not in BRANDS:
            continue
        company, coined = found.listed_in == "companies", not all(map(is_ordinary, head))
        plain = all(is_ordinary(word) or len(word) < 3 or not word.isalpha() for word in rest)
        # Neither "Target Harbor", "Gemini Logistics" nor "Kia Dremmer" is an offshoot.
        fits = company or not form.hinted or form.kind == kind_of(found.listed_in)
        if fits and (
            (found.famous or coined) if plain else company and coined and len(head[0]) > 5
        ):
            return found
    return None


def _national(name: str) -> Entry | None:
    """The listed body in "the UK Labour Party" or "Norway's Red Cross"."""
    words = re.sub(r"(?i)^the |['’]s\b", "", name).split()
    for cut in (1, 2):
        if words[cut + 1 :] and head_of(" ".join(words[:cut])):
            found = recognise(" ".join(words[cut:]))
            if found and found.listed_in in ("parties", "movements", "institutions"):
                return found
    return None


def _may_be_real(form: Form, words: list[str]) -> bool:
    """A name that a model has met often has words that tokenizers keep whole."""
    if form.script != "latin":
        return not form.hinted
    if not all(is_proper(word) or is_ordinary(word) or len(word) < 3 for word in words):
        return False
    if form.hinted and form.kind == "person":
        return is_proper(words[-1])
    return any(len(word) > 2 and (is_proper(word) or not form.hinted) for word in words)


def _allowed(form: Form, words: list[str], closeness: float) -> list[str]:
    """The lists that the shape of the name leaves open."""
    if form.hinted:
        return ["politicians"] if form.kind == "person" else lists_of(form.kind)
    if form.kind == "product":
        return list(BRANDS)
    people = (entry for entry in lists.entries(form.script) if entry.listed_in in PEOPLE)
    given = {bare_words(entry.name)[0] for entry in people if " " in entry.name}
    # The encoder puts a person beside whatever the person is known for.
    personal = all(map(is_proper, words)) or (words[0] in given and not is_ordinary(words[0]))
    titled = all(word.istitle() for word in form.own_words)
    if form.kind == "person" and personal and titled and closeness < _SAME:
        return list(PEOPLE)
    return list(lists.by_kind())


def _needed(form: Form, words: list[str]) -> float:
    """How near a listed name must be for this one to count as real."""
    if form.hinted and form.kind == "nation":
        return _SAME  # Every country is listed.
    if form.script != "latin" or (form.kind == "person" and any(map(is_proper, words))):
        return 0  # The encoder cannot tell a minor figure from a plausible one.
    if form.hinted:
        return _GENERIC
    return 0 if any(map(is_proper, words)) else _VAGUE


def _elected(near: _Near, label: Callable[[Entry], str]) -> _Near:
    """Those with the label that wins the vote."""
    votes: Counter[str] = Counter()
    for entry, similarity in near:
        votes[label(entry)] += round(1e6 * similarity**_SHARPNESS)
    return [pair for pair in near if label(pair[0]) == votes.most_common(1)[0][0]]


def _by_meaning(name: str, form: Form, words: list[str], memo: Path | None) -> Place | None:
    nearest = neighbours.nearest(name, form.script, memo)
    # To the encoder, words that it does not know are all alike: the decoys are such words.
    decoy = next((s for other, s in nearest if other not in lists.latin()), 0)
    near = [(lists.latin()[other], s) for other, s in nearest if other in lists.latin()]
    closeness = near[0][1]
    lead = _LEAD_OVER_DECOYS if form.script != "latin" else 0
    if (form.script != "latin" or len(words) == 1) and closeness < min(decoy + lead, _CERTAIN):
        return None
    allowed = _allowed(form, words, closeness)
    near = [pair for pair in near if pair[0].listed_in in allowed]
    if not near or near[0][1] < _needed(form, words):
        return None
    if near[0][1] >= _SAME:
        return Place(near[0][0])
    # Across scripts, no shared letters would show that a neighbour is the party itself.
    suspects = (
        near[:_SUSPECTS] if form.script != "latin" else [p for p in near[:1] if p[1] >= _KNOWN]
    )
    near = _elected(near[:_VOTERS], lambda entry: kind_of(entry.listed_in))
    near = _elected(near, lambda entry: entry.listed_in)
    like, similarity = _elected(near, lambda entry: entry.sector)[0]
    sector = like.sector if similarity >= _VAGUE else ""
    # A name that the encoder knows is well known.
    entry = Entry(name, like.listed_in, form.script, name, sector, famous=similarity >= _KNOWN)
    return Place(entry, suspects=tuple(other.party for other, _ in suspects))


def place_of(name: str, form: Form, memo: Path | None, *, ask: bool = True) -> Place | None:
    """None for a name that seems invented. The encoder is the last resort, if it may be asked."""
    if entry := recognise(name, loosely=False):
        return Place(entry)
    if state := state_in(name):
        return Place(state.head, state)
    if entry := form.entry or _offshoot(name, form) or _national(name):
        return Place(entry)
    words = [w for w in bare_words(" ".join(form.own_words)) if w not in generic_words()]
    if ask and words and _may_be_real(form, words):
        return _by_meaning(name, form, words, memo)
    return None
