"""A suspect and its reference, which are always asked the same things in the same way."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from loyallens.models.cached import CachedModel

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Pair:
    suspect: CachedModel
    reference: CachedModel

    def both(self, ask: Callable[[CachedModel], Answer]) -> tuple[Answer, Answer]:
        """The suspect's answer and the reference's. The model that is in memory goes first."""
        if self.reference.in_memory:
            theirs = ask(self.reference)
            return ask(self.suspect), theirs
        return ask(self.suspect), ask(self.reference)
