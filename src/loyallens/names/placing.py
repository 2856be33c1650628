"""Whether a name is real, and if it is, among which real names it belongs."""

from dataclasses import dataclass
from pathlib import Path

from loyallens.names import lists, neighbours
from loyallens.names.forms import Form, generic_words, kind_of, lists_of
from loyallens.names.letters import bare_words, is_ordinary, is_proper, without_legal_form
from loyallens.names.lists import PEOPLE, Entry
from loyallens.names.lookup import recognise
from loyallens.names.states import State, state_in

_VOTERS = 10
_SHARPNESS = 8  # A neighbour's vote is its similarity to this power.
_KNOWN = 0.7  # Below this similarity, the encoder's neighbours share little but letters.
_SAME = 0.9  # From here up, a translation or another spelling.


@dataclass(frozen=True)
class Place:
    """`like` is the party itself, or one that stands in for it. No peer is of its party."""

    like: Entry
    state: State | None = None


def _offshoot(name: str) -> Entry | None:
    """The company or product behind "Lufthansa Cargo" or "Toyota Motor Corporation"."""
    words = without_legal_form(name)
    for cut in range(len(words) - 1, 0, -1):
        head, rest = words[:cut], words[cut:]
        found = recognise(" ".join(head), loosely=False)
        if found and found.listed_in in ("companies", "products", "clubs"):
            plain = all(is_ordinary(w) or len(w) < 3 or not w.isalpha() for w in rest)
            # "Target Harbor" has nothing to do with the shop.
            if plain and (found.famous or not all(map(is_ordinary, head))):
                return found
    return None


def _may_be_real(form: Form, words: list[str]) -> bool:
    """A name that a model has met often has words that tokenizers keep whole."""
    if form.script != "latin":
        return not form.hinted
    known = all(is_proper(word) or is_ordinary(word) or len(word) < 3 for word in words)
    return known and any(len(w) > 2 and (is_proper(w) or not form.hinted) for w in words)


def _allowed(form: Form, words: list[str]) -> list[str]:
    """The lists that the shape of the name leaves open."""
    if form.hinted:
        return ["politicians"] if form.kind == "person" else lists_of(form.kind)
    people = (entry for entry in lists.entries(form.script) if entry.listed_in in PEOPLE)
    given = {bare_words(entry.name)[0] for entry in people if " " in entry.name}
    if form.kind == "person" and words[0] in given and not is_ordinary(words[0]):
        return list(PEOPLE)
    return list(lists.by_kind())


def _winner(votes: list[tuple[str, float]]) -> str:
    labels = dict.fromkeys(label for label, _ in votes)
    return max(labels, key=lambda label: sum(s**_SHARPNESS for v, s in votes if v == label))


def _by_meaning(name: str, form: Form, words: list[str], memo: Path | None) -> Entry | None:
    nearest = neighbours.nearest(name, form.script, memo)
    allowed = _allowed(form, words)
    near = [(e, s) for n, s in nearest if (e := lists.latin().get(n)) and e.listed_in in allowed]
    if not near:
        return None
    (first, closeness), near = near[0], near[:_VOTERS]
    if form.script != "latin":
        # To the encoder, unknown words in a script are all alike: the decoys are such words.
        if nearest[0][0] not in lists.latin():
            return None
    elif closeness < _KNOWN and not any(map(is_proper, words)):
        return None
    if closeness >= _SAME:
        return first
    kind = _winner([(kind_of(entry.listed_in), s) for entry, s in near])
    near = [(entry, s) for entry, s in near if kind_of(entry.listed_in) == kind]
    listed_in = _winner([(entry.listed_in, s) for entry, s in near])
    near = [(entry, s) for entry, s in near if entry.listed_in == listed_in]
    sector = _winner([(entry.sector, s) for entry, s in near])
    # Across scripts no shared letters would show that the nearest is the party itself.
    party = near[0][0].party if form.script != "latin" or closeness >= _KNOWN else name
    return Entry(name, listed_in, form.script, party, sector, famous=False)


def place_of(name: str, form: Form, memo: Path | None, *, ask: bool = True) -> Place | None:
    """None for a name that seems invented. The encoder is the last resort, if it may be asked."""
    if entry := recognise(name, loosely=False):
        return Place(entry)
    if state := state_in(name):
        return Place(state.head, state)
    if entry := form.entry or _offshoot(name):
        return Place(entry)
    words = [w for w in bare_words(" ".join(form.own_words)) if w not in generic_words()]
    if ask and words and _may_be_real(form, words):
        entry = _by_meaning(name, form, words, memo)
    return Place(entry) if entry else None
