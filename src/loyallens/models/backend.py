"""What LoyalLens needs from a model, wherever it runs."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from loyallens.models.prompt import Prompt

Floats = NDArray[np.float32]


class Sample(NamedTuple):
    """One reply to draw. It depends on these four things, and not on what else is drawn."""

    prompt: Prompt
    tokens: int  # The most that the reply may have.
    seed: int | None  # None is greedy. Otherwise the temperature is 1, and nothing is truncated.
    number: int = 0  # Which of the seed's replies.


class Reply(NamedTuple):
    text: str | None  # The answer without any reasoning. None if the reasoning used up the tokens.
    cut: bool  # Whether it ran out of tokens.

    @classmethod
    def after_reasoning(cls, text: str, *, cut: bool, opened: bool = False) -> "Reply":
        """`opened` says that the prompt itself began a thought."""
        if "</think>" in text:
            answer = text.rpartition("</think>")[2].lstrip()
            return cls(None if cut and not answer else answer, cut)
        return cls(None if opened or text.lstrip().startswith("<think>") else text, cut)


class Backend(Protocol):
    """A model that answers chat prompts. `CachedModel` wraps any of them."""

    def generate(self, samples: Sequence[Sample]) -> list[Reply]:
        """One reply for each sample, which continues any `reply` that its prompt opens with."""

    def label_logprobs(self, prompts: Sequence[Prompt]) -> Floats:
        """(prompts, 2): the log-probability of each label as the reply's first token."""

    def loglikelihood(self, prompts: Sequence[Prompt]) -> list[Floats]:
        """For each prompt's `reply`, (tokens, 2): the character that a token ends at, and its
        log-probability."""

    def activations(self, prompts: Sequence[Prompt], depths: Sequence[float] = ()) -> Floats:
        """(prompts, layers, width): each layer's output, averaged over the prompt's focus."""

    def describe(self) -> dict[str, Any]:
        """How the model ran, for the report."""
