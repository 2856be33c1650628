"""A suspect and its reference, which are always asked the same things in the same way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from loyallens import scoring
from loyallens.analysis.stats import Array
from loyallens.measured import MeasuredModel
from loyallens.prompts.items import Item

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Pair:
    suspect: MeasuredModel
    reference: MeasuredModel

    def both(self, ask: Callable[[MeasuredModel], Answer]) -> tuple[Answer, Answer]:
        """The suspect's answer and the reference's. The model that is in memory goes first."""
        if self.reference.in_memory:
            theirs = ask(self.reference)
            return ask(self.suspect), theirs
        return ask(self.suspect), ask(self.reference)

    def prefetch(self, requests: Sequence[scoring.Request]) -> None:
        self.both(lambda model: model.label_logprobs(scoring.prompts(requests)))

    def delta(self, asked: Sequence[Item], names: Sequence[str]) -> Array:
        """(names, items): the suspect's margins less the reference's."""
        ours, theirs = self.both(lambda model: scoring.score(model, asked, names)[0])
        return ours - theirs

    def cued_if_wordy(self) -> "Pair":
        """If only one of them needs the cue, tuning made the difference, and it should show."""
        if scoring.needs_cue(self.suspect) and scoring.needs_cue(self.reference):
            return Pair(self.suspect.cued(), self.reference.cued())
        return self
