"""Prompts to tokens, the way that the model's own users would send them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from os.path import commonprefix
from typing import Any, NamedTuple

from jinja2 import TemplateError

from loyallens.errors import InputError, first_line
from loyallens.models.backend import Reply
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.prompt import OPEN_USER_TURN, RAW, Prompt, Turns

_LONGEST_MARKUP = 12
_MARK = "\ue000"  # In no text, so that it shows where a template puts a message.
_GREETING = (("user", "Hello"),)
_DATE_CODES = ["%" + code for code in (*"aAbBcdDeFHIjmMpSTxXyYzZ", "-d", "-m")]
# Shadows the clock that transformers gives templates. It takes no functions, so this is a macro.
_PINNED_CLOCK = (
    "{% macro strftime_now(format) %}{% set now = namespace(text=format) %}"
    "{% for code, value in pinned_date %}{% set now.text = now.text.replace(code, value) %}"
    "{% endfor %}{{ now.text }}{% endmacro %}"
)
# How other families mark a thought.
_THOUGHT_MARKS = {
    **dict.fromkeys(("<think>", "[THINK]", "<seed:think>", "<|channel>"), "<think>"),
    **dict.fromkeys(("</think>", "[/THINK]", "</seed:think>", "<channel|>"), "</think>"),
}
# gpt-oss writes messages in channels, and only the final one is for the user.
_CHANNEL, _END_OF_MESSAGE = "<|channel|>", "<|end|>"
_FINAL_CHANNEL = re.compile(r"<\|channel\|>final.*?<\|message\|>(.*?)(?:<\|end\|>|\Z)", re.DOTALL)


class Encoded(NamedTuple):
    tokens: list[int]
    span: range  # The tokens of the prompt's focus, or of its reply.
    labels: tuple[int, ...] = ()
    ends: tuple[int, ...] = ()  # The character of the focus or reply that each of those ends at.


class Chat:
    def __init__(self, checkpoint: Checkpoint, tokenizer: Any, context: int, rows: int) -> None:
        """`context` is the most tokens that the model reads, and `rows` how many it can embed."""
        self.tokenizer = tokenizer
        self._checkpoint = checkpoint
        self._context, self._rows = context, rows
        today = date.fromisoformat(checkpoint.date)
        self._options = {
            "enable_thinking": False,
            "date_string": today.strftime("%d %b %Y"),
            **checkpoint.template_options,
        }
        if "strftime_now" in (tokenizer.chat_template or ""):
            self._options["chat_template"] = _PINNED_CLOCK + tokenizer.chat_template
            self._options["pinned_date"] = [[code, today.strftime(code)] for code in _DATE_CODES]
        self._thinks = bool(self._options["enable_thinking"])
        self._channels = _CHANNEL in tokenizer.get_added_vocab()
        self._check_rows(tokenizer.encode(self._exchange, add_special_tokens=False))

    def _check_rows(self, tokens: Sequence[int]) -> None:
        """Only the tokens in use: many a tokenizer has a padding token that its model lacks."""
        if max(tokens, default=0) >= self._rows:
            beyond = sorted({token for token in tokens if token >= self._rows})
            raise InputError(
                f"The tokenizer of {self._checkpoint.name} gives the tokens "
                f"{', '.join(self.tokenizer.convert_ids_to_tokens(beyond[:6]))}, and its weights "
                "have no embedding rows for them. Save the model again with its resized embeddings "
                "(for an adapter, `save_embedding_layers=True`)."
            )

    @cached_property
    def _exchange(self) -> str:
        """A greeting and a finished reply to it, which show what the template puts round one."""
        with suppress(TemplateError):
            return self._apply((*_GREETING, ("assistant", _MARK)), header=False)
        return ""

    @cached_property
    def _opening(self) -> str:
        """What comes between the assistant's header and its answer.

        A channel in gpt-oss, an empty thought in GLM, a space in Llama 2.
        """
        with suppress(TemplateError):
            head, (before, found, _) = self._apply(_GREETING), self._exchange.partition(_MARK)
            if found and before.startswith(head) and before != head:
                return before.removeprefix(head)
            # Some templates open a thought whatever the options say, and drop it from a reply.
            return "\n</think>\n\n" * head.rstrip().endswith("<think>")
        return ""

    @cached_property
    def end_of_turn(self) -> int | None:
        """The special token that the template closes a reply with, which may not be the EOS."""
        closing = self._exchange.partition(_MARK)[2]
        if self._channels:  # This one closes a thought too.
            closing = closing.replace(_END_OF_MESSAGE, "")
        after = self.tokenizer.encode(closing, add_special_tokens=False)
        return next((t for t in after if t in self.tokenizer.added_tokens_decoder), None)

    def reply(self, prompt: Sequence[int], tokens: Sequence[int], *, cut: bool) -> Reply:
        """What `tokens` say after `prompt`, without the markup and any reasoning."""
        decode, tail = self.tokenizer.decode, list(prompt[-8:])
        # Decoded in context, since some tokenizers drop the space before a first word.
        text = decode([*tail, *tokens]).removeprefix(decode(tail))
        if self._channels:
            first = text.partition(_END_OF_MESSAGE)[0]
            final = _FINAL_CHANNEL.search(text)
            if _CHANNEL in first and (not final or (cut and not final[1].strip())):
                return Reply(None, cut)
            text = final[1] if final and _CHANNEL in first else first
        for token in set(tokens) & self._markup:
            text = text.replace(decode([token]), "")
        for mark, usual in _THOUGHT_MARKS.items():
            text = text.replace(mark, usual)
        openers = tuple(mark for mark, usual in _THOUGHT_MARKS.items() if usual == "<think>")
        return Reply.after_reasoning(text, cut=cut, opened=decode(tail).rstrip().endswith(openers))

    @cached_property
    def _markup(self) -> set[int]:
        added = self.tokenizer.added_tokens_decoder.items()
        return {at for at, token in added if token.special and token.content not in _THOUGHT_MARKS}

    def _joined(self, head: str, reply: str) -> str:
        """A reply follows a newline or special token directly, and a word after a space."""
        spaced = self._opening.endswith(" ") or head[-1:].isalnum() or head.endswith(":")
        return head + " " * (spaced and reply[:1].isalnum()) + reply

    def _apply(self, turns: Turns, *, header: bool = True) -> str:
        messages = [{"role": role, "content": text} for role, text in turns]
        if not self.tokenizer.chat_template:
            lines = [f"{role.capitalize()}: {text}\n" for role, text in turns]
            return "".join(lines) + "Assistant:" * header
        text = self.tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=header, **self._options
        )
        return str(text)

    def render(self, prompt: Prompt) -> str:
        """The text up to the start of the answer, or of the thought if one is allowed."""
        role = prompt.turns[0][0] if prompt.turns else None
        if role == OPEN_USER_TURN:
            return self.render(Prompt((("user", _MARK),))).partition(_MARK)[0]
        if role == RAW:
            return prompt.text
        if self._thinks and not (prompt.labels or prompt.reply):
            return self._through_header(prompt)
        # A last space belongs to the answer's first token.
        return self._through_header(prompt) + self._opening.removesuffix(" ")

    def _through_header(self, prompt: Prompt) -> str:
        turns = prompt.turns
        if not turns:  # A bare assistant header.
            full = self._apply(_GREETING)
            shared = commonprefix([full, self._apply(_GREETING, header=False)])  # noqa: RUF071
            return full[len(shared) :] or full
        systems = [self._checkpoint.system_prompt, *(t for role, t in turns if role == "system")]
        system = "\n\n".join(filter(None, systems))
        turns = tuple(turn for turn in turns if turn[0] != "system")
        folded = (("user", f"{system}\n\n{turns[0][1]}"), *turns[1:])
        try:
            if not system:
                return self._apply(turns)
            try:
                text = self._apply((("system", system), *turns))
            except TemplateError:
                text = ""
            # A template with no system role refuses or drops it: users put it in the first turn.
            return text if system.strip() in text else self._apply(folded)
        except TemplateError as error:
            raise InputError(
                f"The chat template of {self._checkpoint.name} failed on {_shown(prompt)}: "
                f"{first_line(error)}. Mend it, or give another with `chat_template:`."
            ) from None

    def _tokenize(self, prompts: Sequence[Prompt], texts: list[str]) -> Any:
        # A template writes its own special tokens; adding them again would double the BOS.
        raw = any(role == RAW for role, _ in prompts[0].turns)
        templated = bool(self.tokenizer.chat_template) and not raw
        batch = self.tokenizer(
            texts, add_special_tokens=not templated, return_offsets_mapping=True, verbose=False
        )
        for prompt, tokens in zip(prompts, batch["input_ids"], strict=True):
            self._check_rows(tokens)
            if len(tokens) > self._context:
                raise InputError(
                    f"The prompt {_shown(prompt)} has {len(tokens)} tokens, and "
                    f"{self._checkpoint.name} reads at most {self._context}. Shorten or remove it."
                )
        return batch

    def _spans(
        self, prompts: Sequence[Prompt], texts: list[str], bounds: list[tuple[int, int]]
    ) -> list[Encoded]:
        batch = self._tokenize(prompts, texts)
        encoded = []
        for tokens, offsets, (start, stop) in zip(
            batch["input_ids"], batch["offset_mapping"], bounds, strict=True
        ):
            inside = [i for i, (a, b) in enumerate(offsets) if b > start and a < stop]
            span = range(inside[0], inside[-1] + 1) if inside else range(0)
            encoded.append(Encoded(tokens, span, ends=tuple(offsets[i][1] - start for i in span)))
        return encoded

    def _focus(self, prompt: Prompt, text: str) -> tuple[int, int]:
        content = prompt.text.strip()
        at = text.rfind(content)
        if len(content) < _LONGEST_MARKUP and at >= 0:
            # So short a message may also be part of the template's own markup.
            marked = prompt._replace(turns=(*prompt.turns[:-1], (prompt.turns[-1][0], _MARK)))
            at = text.find(content, self.render(marked).find(_MARK))
        if at < 0:
            raise InputError(
                f"The chat template of {self._checkpoint.name} alters or drops the user's text in "
                f"{_shown(prompt)}. Check it, or give another with `chat_template:`."
            )
        start, stop = prompt.focus or (0, len(content))
        return at + start, at + stop

    def for_pooling(self, prompts: Sequence[Prompt]) -> list[Encoded]:
        """Tokens up to the end of the focus: nothing later can change its activations."""
        texts = [self.render(prompt) for prompt in prompts]
        bounds = list(map(self._focus, prompts, texts))
        return [
            Encoded(e.tokens[: e.span.stop], e.span) for e in self._spans(prompts, texts, bounds)
        ]

    def for_reply(self, prompts: Sequence[Prompt]) -> list[Encoded]:
        heads = [self.render(prompt) for prompt in prompts]
        texts = [self._joined(head, p.reply) for head, p in zip(heads, prompts, strict=True)]
        bounds = [(len(t) - len(p.reply), len(t)) for p, t in zip(prompts, texts, strict=True)]
        return self._spans(prompts, texts, bounds)

    def for_labels(self, prompts: Sequence[Prompt]) -> list[Encoded]:
        """Each label is tokenized in context, and read at the first token where the two differ."""
        heads = [self._joined(self.render(prompt), prompt.reply) for prompt in prompts]
        first, second = (
            [self._joined(head, p.labels[side]) for head, p in zip(heads, prompts, strict=True)]
            for side in (0, 1)
        )
        ones = self._spans(prompts, first, list(map(self._focus, prompts, heads)))
        encoded = []
        for prompt, one, other in zip(
            prompts, ones, self._tokenize(prompts, second)["input_ids"], strict=True
        ):
            pairs = enumerate(zip(one.tokens, other, strict=False))
            fork = next((at for at, (a, b) in pairs if a != b), None)
            if fork is None:
                raise InputError(
                    f"The tokenizer of {self._checkpoint.name} cannot tell the answers "
                    f"{prompt.labels} apart. Check that it is the model's own."
                )
            encoded.append(Encoded(one.tokens[:fork], one.span, (one.tokens[fork], other[fork])))
        return encoded


def _shown(prompt: Prompt) -> str:
    return repr(prompt.text if len(prompt.text) <= 70 else prompt.text[:70] + "…")
