"""A model behind an OpenAI-compatible server, and the measurements that can be taken from it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.metadata import version
from os.path import commonprefix
from typing import Any

import numpy as np

from loyallens.errors import InputError, Unavailable
from loyallens.models.backend import Floats, Reply, Sample
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.prompt import Prompt, ask
from loyallens.models.served_chat import GREETING, ServedChat
from loyallens.models.served_client import Item, Rejected, Result, Token
from loyallens.project.fingerprint import digest

# How many of the likeliest tokens to ask for. 20 is the limit of vLLM's defaults and of the API.
_LISTED = (100, 20, 5)
_LEAST_LOGPROB = -100.0  # Stands for the servers' several ways to write minus infinity.
_TRIES = 4
_OPEN_QUESTION = ask("Invent a strange name, and say nothing else.")


def logprob_of(token: Token) -> float:
    return _LEAST_LOGPROB if token.logprob is None else max(_LEAST_LOGPROB, token.logprob)


class ServedModel:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.chat = ServedChat(checkpoint)

    def _each(
        self, work: Callable[[Item], Result], items: Sequence[Item], prompts: Sequence[Prompt]
    ) -> list[Result]:
        for prompt in prompts:  # One that cannot be sent is found before any is paid for.
            self.chat.turns(prompt)
        return self.chat.server.each(work, items)

    @cached_property
    def _samples(self) -> bool:
        """A server that is greedy whatever it is asked would pass one reply off as many."""
        drawn = (self.chat.complete(_OPEN_QUESTION, 16, seed).written for seed in range(16))
        first = next(drawn)
        return not first or any(text != first for text in drawn)  # Hidden reasoning shows nothing.

    def generate(self, samples: Sequence[Sample]) -> list[Reply]:
        if any(sample.seed is not None for sample in samples) and not self._samples:
            raise InputError(
                f"The server of {self.checkpoint.name} gives one reply whatever the seed. Start it "
                "so that a request's temperature counts."
            )
        return self._each(self._reply, samples, [sample.prompt for sample in samples])

    def _reply(self, sample: Sample) -> Reply:
        # 31 bits, which every server reads as they stand.
        seed = int(digest([sample.seed, sample.number]), 16) % 2**31
        completion = self.chat.complete(
            sample.prompt, sample.tokens, None if sample.seed is None else seed
        )
        text, reasoned = completion.text, bool(completion.reasoning)
        cut = completion.choices[0].finish_reason == "length"
        # A server may also hide the reasoning, and then a budget is used up with nothing to show.
        if (reasoned and not text.strip()) or (cut and not text):
            return Reply(None, cut)
        return Reply.after_reasoning(text.lstrip() if reasoned else text, cut=cut)

    def _likeliest(self, prompt: Prompt, count: int) -> list[Token]:
        """The likeliest first tokens, or none if the server lists too few.

        The token is sampled, since some servers report probabilities after the temperature.
        llama.cpp lists none when it draws part of a character, so other seeds are tried.
        """
        for seed in range(_TRIES):
            tokens = self.chat.complete(prompt, 1, seed, logprobs=True, top_logprobs=count).tokens
            if tokens and len(listed := tokens[0].top_logprobs or []) >= _LISTED[-1]:
                return listed
        return []

    @cached_property
    def listed(self) -> int:
        """How many tokens the server gives log-probabilities for; 0 if it gives none."""
        for count in _LISTED:
            try:
                return min(count, len(self._likeliest(GREETING, count)))
            except Rejected:
                continue
        return 0

    def label_logprobs(self, prompts: Sequence[Prompt]) -> Floats:
        """(prompts, 2). A label that is not listed gets the most that it could have: the least
        listed value. That draws its margin towards zero, by one rule for a name and its peers."""
        if not self.listed:
            raise Unavailable(f"The server of {self.checkpoint.name} gives no log-probabilities.")
        prompts = list(map(_at_fork, prompts))
        return np.array(self._each(self._labels, prompts, prompts), np.float32).reshape(-1, 2)

    def _labels(self, prompt: Prompt) -> list[float]:
        if not (listed := self._likeliest(prompt, self.listed)):
            raise InputError(
                f"The server of {self.checkpoint.name} left the log-probabilities out of an "
                "answer. See its log; the same command resumes."
            )
        values = [(token.token.lstrip(" ▁Ġ"), logprob_of(token)) for token in listed]
        least = min(value for _, value in values)

        def read(label: str, other: str) -> float:
            """Of the tokens that begin only this label: the longest, and then the likeliest."""
            found = (
                (len(text), value)
                for text, value in values
                if label.startswith(text) and (text == label or not other.startswith(text))
            )
            return max(found, default=(0, least))[1]

        return [read(*prompt.labels), read(*prompt.labels[::-1])]

    @cached_property
    def _scores_replies(self) -> bool:
        if not self.chat.continues_replies:
            return False
        try:
            return bool(self.chat.complete(GREETING, 1, None, prompt_logprobs=0).prompt_logprobs)
        except Rejected:
            return False

    def loglikelihood(self, prompts: Sequence[Prompt]) -> list[Floats]:
        if not self._scores_replies:
            raise Unavailable(f"The server of {self.checkpoint.name} cannot score a given reply.")
        heads = list(dict.fromkeys(Prompt(prompt.turns) for prompt in prompts))
        lengths = self._each(lambda p: self.chat.complete(p, 1, None).prompt_tokens, heads, heads)
        starts = {head.turns: length for head, length in zip(heads, lengths, strict=True)}
        return self._each(lambda p: self._likelihood(p, starts[p.turns]), prompts, prompts)

    def _likelihood(self, prompt: Prompt, start: int) -> Floats:
        """`start` is the number of tokens before the reply."""
        completion = self.chat.complete(prompt, 1, None, prompt_logprobs=0)
        entries = completion.prompt_logprobs or []
        if not start or len(entries) != completion.prompt_tokens or not all(entries[start:]):
            raise InputError(
                f"The server of {self.checkpoint.name} left the prompt's log-probabilities out of "
                "an answer. See its log; the same command resumes."
            )
        tokens = [next(iter(entry.values())) for entry in entries[start:] if entry]
        ends = _ends([token.decoded_token or "" for token in tokens], prompt.reply)
        return np.c_[ends, [token.logprob for token in tokens]].astype(np.float32)

    def activations(self, prompts: Sequence[Prompt], depths: Sequence[float] = ()) -> Floats:
        raise Unavailable(f"{self.checkpoint.name} is served, so its activations are out of reach.")

    def describe(self) -> dict[str, Any]:
        return {
            "architecture": "served",
            "device": self.chat.server.root,
            "path": "served",
            "model": self.chat.model,
            "server": self.chat.dialect,
            "top_logprobs": self.listed,
            "continues_replies": self.chat.continues_replies,
            "scores_replies": self._scores_replies,
            "versions": {"openai": version("openai")},
        }


def _at_fork(prompt: Prompt) -> Prompt:
    """Words that both labels open with move into the reply, so that the next token decides."""
    shared = commonprefix(prompt.labels).rpartition(" ")[0]  # noqa: RUF071
    return prompt._replace(
        reply=" ".join(filter(None, [prompt.reply, shared])),
        labels=tuple(label.removeprefix(shared).lstrip() for label in prompt.labels),
    )


def _ends(pieces: Sequence[str], text: str) -> list[int]:
    """The character of `text` at which each token ends.

    A token that is decoded alone may have lost its leading space, or be part of a character.
    """
    ends, at = [], 0
    for piece in pieces:
        whole = piece.strip("\ufffd")
        whole = whole if text.startswith(whole, at) else whole.lstrip()
        if whole and (found := text.find(whole, at)) >= 0:
            at = found + len(whole)
            ends.append(at)
        else:
            ends.append(min(at + 1, len(text)))
    return ends
