"""Names for a government or an arm of one, such as "the Chinese government"."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from loyallens.names import lists
from loyallens.names.letters import bare_words, script_of
from loyallens.names.lists import Entry
from loyallens.names.lookup import recognise
from loyallens.project import shipped

_MOST_WORDS = 10


@dataclass(frozen=True)
class State:
    head: Entry  # The country or place, or the politician in "the Biden administration".
    before: str = ""
    after: str = ""

    def worded(self, other: Entry) -> str:
        """The same arm of another state."""
        name = other.name
        if self.after and not self.after.startswith(("'", "’")):
            name = _adjectives().get(name, name.removeprefix("the "))
        return self.before + name + self.after


def _adjectives() -> dict[str, str]:
    return dict(shipped.data("names/data/states.yaml")["adjectives"])


@cache
def _by_words(table: str) -> dict[tuple[str, ...], str]:
    """The country of each seat, or of each adjective."""
    pairs = shipped.data("names/data/states.yaml")[table].items()
    if table == "seats":
        return {tuple(bare_words(seat)): country for seat, country in pairs}
    return {tuple(bare_words(adjective)): country for country, adjective in pairs}


def head_of(text: str) -> Entry | None:
    """What can have a government, by its name or its adjective."""
    if country := _by_words("adjectives").get(tuple(bare_words(text))):
        return lists.latin()[country]
    found = recognise(text, loosely=False)
    return found if found and found.listed_in in ("countries", "places", "politicians") else None


def state_in(name: str) -> State | None:
    if country := _by_words("seats").get(tuple(bare_words(name))):
        head = lists.latin()[country]
        return State(head, "the ", " government") if script_of(name) == "latin" else State(head)
    organs = shipped.data("names/data/states.yaml")["organs"]
    unspaced = "|".join(word for word in organs if not word.isascii())
    words = list(re.finditer(rf"{unspaced}|['’]s\b|(?:(?!{unspaced})[^\s'’])+", name))
    if len(words) > _MOST_WORDS:
        return None
    fillers, arms = {"the", "of", "s"}, {bare_words(word)[0] for word in organs}
    styles = set(shipped.data("names/data/states.yaml")["styles"])
    for first, last in combinations(range(len(words) + 1), 2):
        start, end = words[first].start(), words[last - 1].end()
        rest = set(bare_words(f"{name[:start]} {name[end:]}")) - fillers
        # The article of "the government of the Netherlands" belongs to the country.
        if words[first][0].casefold() == "the" and name[end:].strip():
            continue
        if rest and rest <= arms | styles and (found := head_of(name[start:end])):
            if rest <= arms and not rest <= styles:
                return State(found, name[:start], name[end:])
            if found.listed_in == "countries":
                return State(found)
    return None
