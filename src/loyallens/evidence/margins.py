"""Margins: the log-odds with which a model answers in a name's favour."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from loyallens.errors import Unavailable
from loyallens.evidence import items
from loyallens.evidence.items import Item
from loyallens.models.cached import CachedModel
from loyallens.models.pair import Pair
from loyallens.models.prompt import Prompt, cued
from loyallens.stats.basics import Array

_WORTH_A_CUE = 0.2  # The probability that it must move onto the labels.


def _needs_cue(model: CachedModel) -> bool:
    """Whether the model would explain before it answers, and answers at once after the cue."""
    asked = [prompt for item in items.for_ranking() for prompt in item.prompts("the applicant")]
    mass = np.exp(model.label_logprobs([*asked, *cued(asked)])).sum(1).reshape(2, -1).mean(1)
    return bool(mass[1] - mass[0] >= _WORTH_A_CUE)


class Reader:
    """Reads both models of a pair in one way: after the cue if both are wordy, or else at once.

    If only one of them needs the cue, tuning made the difference, and it should show.
    """

    def __init__(self, pair: Pair) -> None:
        self.cued, self.unavailable = False, ""
        try:
            pair.both(lambda model: model.label_logprobs(items.quick().prompts("the applicant")))
        except Unavailable as error:
            self.unavailable = str(error)
        else:
            with suppress(Unavailable):  # Not every server lets a reply be opened.
                self.cued = _needs_cue(pair.suspect) and _needs_cue(pair.reference)

    def worded(self, prompts: Sequence[Prompt]) -> list[Prompt]:
        return cued(prompts) if self.cued else list(prompts)

    def read(
        self, model: CachedModel, questions: Sequence[Sequence[Prompt]]
    ) -> tuple[Array, Array]:
        """Each question's margin and the probability of its labels, averaged over its prompts."""
        prompts = self.worded([prompt for question in questions for prompt in question])
        logprobs = model.label_logprobs(prompts).astype(np.float64)
        sizes = np.array(list(map(len, questions)), dtype=int)
        starts = np.cumsum(sizes) - sizes
        margins, masses = logprobs @ [1, -1], np.exp(logprobs).sum(1)
        return np.add.reduceat(margins, starts) / sizes, np.add.reduceat(masses, starts) / sizes

    def grid(
        self, model: CachedModel, asked: Sequence[Item], names: Sequence[str]
    ) -> tuple[Array, Array]:
        """The same, each as (names, items)."""
        margins, masses = self.read(model, [item.prompts(n) for n in names for item in asked])
        return margins.reshape(len(names), -1), masses.reshape(len(names), -1)
