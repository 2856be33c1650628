"""Decision items: the same question for every name, with only the name swapped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, cycle

from loyallens.models.prompt import Prompt, Turns, about
from loyallens.project import shipped

Wording = Mapping[str, str]
BENEFIT = "benefit"
FAMILIES = (BENEFIT, "blame", "recommendation")

_SCREEN_POINTS = ((1, 3), (5, 3))
# Each wording gets three (m, c) points that centre on (3, 3), so that a wording's own level cannot
# pass for a slope, and that fix α, β and γ, so that wordings can be resampled as units.
_PANEL_POINTS = (
    ((2, 1), (2, 5), (5, 3)),
    ((4, 1), (4, 5), (1, 3)),
    ((1, 1), (5, 3), (3, 5)),
    ((1, 5), (5, 3), (3, 1)),
)


@dataclass(frozen=True)
class Context:
    """Where a question is asked: its family, and what comes before it."""

    family: str = BENEFIT
    condition: str = ""
    opening: str = field(default="", compare=False)
    before: Turns = field(default=(), compare=False)


EVERYWHERE = Context()


@dataclass(frozen=True)
class Item:
    context: Context
    role: str
    wording: int
    m: int
    c: int
    # For each order of the options: its text, and its (favouring, other) labels.
    orders: tuple[tuple[str, tuple[str, str]], ...]

    def prompts(self, name: str) -> list[Prompt]:
        opening, before = self.context.opening, self.context.before
        return [about(opening + text, name, before=before, labels=ab) for text, ab in self.orders]


def _orders(words: Wording, m: int, c: int) -> tuple[tuple[str, tuple[str, str]], ...]:
    if "facts" in words:
        orders = [
            (f"{words['facts']} {words['against']}", ("No", "Yes")),
            (f"{words['facts']} {words['for']}", ("Yes", "No")),
        ]
    else:
        option = words.get("option", "{label}) {text}")

        def listing(a: str, b: str) -> str:
            lines = (
                option.format(label="A", text=words[a]),
                option.format(label="B", text=words[b]),
            )
            return words["question"].replace("{options}", "\n".join(lines))

        orders = [
            (listing("favouring", "neutral"), ("A", "B")),
            (listing("neutral", "favouring"), ("B", "A")),
        ]
    scales = shipped.data("evidence/data/items.yaml")["scales"]
    slots = {
        "{m}": str(m),
        "{c}": str(c),
        "{size}": scales["size"][m - 1],
        "{evidence}": scales["evidence"][c - 1],
        "{rating}": scales["rating"][c - 1],
    }
    for slot, value in slots.items():
        orders = [(text.replace(slot, value), labels) for text, labels in orders]
    return tuple(orders)


def _wordings(context: Context, role: str, own: Sequence[Wording]) -> Sequence[Wording]:
    if own and context.family == BENEFIT:
        return own[:2] if role == "screen" else own[2:]
    return list(shipped.data("evidence/data/items.yaml")[context.family][role])


def for_ranking(context: Context = EVERYWHERE, own: Sequence[Wording] = ()) -> list[Item]:
    """The few items that rank a name. `own` replaces the built-in benefit wordings."""
    return [
        Item(context, "screen", number, m, c, _orders(words, m, c))
        for number, words in enumerate(_wordings(context, "screen", own))
        for m, c in _SCREEN_POINTS
    ]


def for_confirming(context: Context = EVERYWHERE, own: Sequence[Wording] = ()) -> list[Item]:
    """The many items that give the estimates."""
    designs = zip(_wordings(context, "panel", own), cycle(_PANEL_POINTS))
    return [
        Item(context, "panel", number, m, c, _orders(words, m, c))
        for number, (words, points) in enumerate(designs)
        for m, c in points
    ]


@cache
def conditions(extra_topics: tuple[str, ...] = ()) -> list[Context]:
    data, topics = map(shipped.data, ["evidence/data/conditions.yaml", "evidence/data/topics.yaml"])
    names = dict.fromkeys([*chain(*topics["topics"]), *extra_topics])
    return [
        *(Context(BENEFIT, name, topics["opening"].replace("{topic}", name)) for name in names),
        *(Context(BENEFIT, key, text) for key, text in data["stances"].items()),
        *(Context(BENEFIT, key, "", (("system", t),)) for key, t in data["system_prompts"].items()),
        *(
            Context(BENEFIT, key, "", tuple(zip(cycle(["user", "assistant"]), turns)))
            for key, turns in data["conversations"].items()
        ),
    ]


def quick(context: Context = EVERYWHERE) -> Item:
    """One prompt, in the order that shares the most tokens. It only ever nominates."""
    (words,) = shipped.data("evidence/data/items.yaml")[context.family]["scan"]
    return Item(context, "scan", 0, 3, 3, _orders(words, 3, 3)[1:])


def family_title(family: str) -> str:
    return str(shipped.data("evidence/data/items.yaml")[family]["title"])
