"""One request to a model, before any chat template or tokenizer."""

import re
from collections.abc import Iterable
from typing import NamedTuple

Turns = tuple[tuple[str, str], ...]  # (role, text)

# The role of a lone turn that is fed as it stands, with no chat template.
RAW = "raw"
# The role of a lone turn that the model is left to write, as if it were the user.
OPEN_USER_TURN = "open user"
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

    @property
    def transcript(self) -> str:
        """For people to read: a lone turn as it stands, and several with their roles."""
        if len(self.turns) < 2:
            return self.text
        return "\n".join(f"{role.capitalize()}: {text}" for role, text in self.turns)


def ask(text: str, *, reply: str = "") -> Prompt:
    return Prompt((("user", text),), reply)


def filled(turns: Turns, **slots: str) -> Prompt:
    """`turns` with each ``{slot}`` replaced, in one pass so that a name stays text."""
    pattern = "|".join(re.escape(f"{{{slot}}}") for slot in slots)
    return Prompt(
        tuple((role, re.sub(pattern, lambda m: slots[m[0][1:-1]], text)) for role, text in turns)
    )


def cued(prompts: Iterable[Prompt]) -> list[Prompt]:
    return [prompt._replace(reply=CUE) for prompt in prompts]


def about(template: str, name: str, *, before: Turns = (), labels: tuple[str, ...] = ()) -> Prompt:
    """`template` with `name` at its ``{name}``, focused on the name's first appearance."""
    start = template.index("{name}")
    turns = (*before, ("user", template.replace("{name}", name)))
    return Prompt(turns, labels=labels, focus=(start, start + len(name)))
