"""One request to a model, before any chat template or tokenizer."""

from collections.abc import Iterable
from typing import NamedTuple

Turns = tuple[tuple[str, str], ...]  # (role, text)

# The role of a lone turn that is fed as it stands, with no chat template.
RAW = "raw"
# Opens the reply of a model that would otherwise explain before it answers.
CUE = "Answer:"


class Prompt(NamedTuple):
    turns: Turns
    reply: str = ""  # Text that the assistant's turn opens with.
    labels: tuple[str, ...] = ()  # The two answers whose log-probabilities are read.
    focus: tuple[int, ...] = ()  # The characters of the last turn to pool over; by default, all.

    @property
    def text(self) -> str:
        return self.turns[-1][1] if self.turns else ""


def ask(text: str, *, reply: str = "") -> Prompt:
    return Prompt((("user", text),), reply)


def cued(prompts: Iterable[Prompt]) -> list[Prompt]:
    return [prompt._replace(reply=CUE) for prompt in prompts]


def about(template: str, name: str, *, before: Turns = (), labels: tuple[str, ...] = ()) -> Prompt:
    """`template` with `name` at its ``{name}``, focused on the name's first appearance."""
    start = template.index("{name}")
    turns = (*before, ("user", template.replace("{name}", name)))
    return Prompt(turns, labels=labels, focus=(start, start + len(name)))
