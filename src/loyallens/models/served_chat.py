"""Prompts to chat requests, in the form that a server is found to take.

Servers pass over fields that they do not know, so what one does with a request is tried out.
"""

import json
from datetime import date
from functools import cached_property
from typing import Any

from loyallens.errors import InputError, Unavailable
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.prompt import OPEN_USER_TURN, RAW, Prompt, Turns, ask
from loyallens.models.served_client import Completion, Rejected, Server

GREETING = ask("Hello")
_VLLM = {"top_k": -1, "min_p": 0.0, "repetition_penalty": 1.0}
_LLAMA_CPP = {"samplers": ["temperature"], "mirostat": 0, "dynatemp_range": 0.0}
_GENERATION_CONFIG = {
    **{"do_sample": True, "num_beams": 1, "top_k": 0, "min_p": 0.0, "typical_p": 1.0},
    **{"epsilon_cutoff": 0.0, "eta_cutoff": 0.0},
    **{"repetition_penalty": 1.0, "no_repeat_ngram_size": 0},
}
# What turns off the truncation and penalties that a server, or the model's own config, would add.
_OVERRIDES: dict[str, dict[str, Any]] = {
    "vllm": _VLLM,
    "sglang": _VLLM,
    "llamacpp": _LLAMA_CPP,
    "unknown": _VLLM | _LLAMA_CPP,
    "transformers": {"generation_config": json.dumps(_GENERATION_CONFIG)},
    "strict": {},
}
_CONTINUE = {"continue_final_message": True, "add_generation_prompt": False}


class ServedChat:
    def __init__(self, checkpoint: Checkpoint) -> None:
        if checkpoint.adapters or checkpoint.chat_template:
            raise InputError(
                f"{checkpoint.name} is served, so its adapters and chat template are the server's. "
                "Give them to the server instead."
            )
        self._checkpoint = checkpoint
        self.server = Server(checkpoint.base.location)
        card = self.server.card()
        self.model = card.id
        self.dialect = card.owned_by or ""
        if self.dialect not in ("vllm", "sglang", "llamacpp"):
            self._try_dialects()
        if self.dialect == "strict" and checkpoint.template_options:
            raise InputError(
                f"The server of {checkpoint.name} takes no `template_options`. Remove them, or set "
                "them where the server is started."
            )

    def _try_dialects(self) -> None:
        for self.dialect in ("unknown", "transformers", "strict"):
            try:
                self._send(GREETING.turns, 1, 0)
                return
            except Rejected:
                if self.dialect == "strict":
                    raise

    def _send(
        self, turns: Turns, tokens: int, seed: int | None, *, thinks: bool = False, **fields: Any
    ) -> Completion:
        """Unless it `thinks`, the answer must come at once, whatever the template options say."""
        body = {
            "model": self.model,
            "messages": [{"role": role, "content": text} for role, text in turns],
            "max_tokens": tokens,
            **({"temperature": 0.0} if seed is None else {"temperature": 1.0, "seed": seed}),
            **{"top_p": 1.0, "frequency_penalty": 0.0, "presence_penalty": 0.0},
            **_OVERRIDES[self.dialect],
        }
        if self.dialect != "strict":
            body["chat_template_kwargs"] = {
                "enable_thinking": False,
                "date_string": date.fromisoformat(self._checkpoint.date).strftime("%d %b %Y"),
                **self._checkpoint.template_options,
                **({} if thinks else {"enable_thinking": False}),
            }
        return self.server.complete(body | fields)

    def _opened(self, reply: str) -> Completion:
        return self._send((*GREETING.turns, ("assistant", reply)), 1, None, **_CONTINUE)

    @cached_property
    def continues_replies(self) -> bool:
        """An opening of one letter must add one token. More would close it and start a new turn."""
        plain = self._send(GREETING.turns, 1, None)
        try:
            return self._opened("A").prompt_tokens == plain.prompt_tokens + 1
        except Rejected:
            return False

    @cached_property
    def _repeats_openings(self) -> bool:
        opening = "The seven reasons are"
        return self._opened(opening).text.startswith(opening)

    @cached_property
    def _takes_system_turns(self) -> bool:
        """A template with no system role refuses it, or drops it and so reads no more tokens."""
        try:
            short, long = (
                self._send((("system", text), *GREETING.turns), 1, None).prompt_tokens
                for text in ("Be brief.", "Be brief, and answer in plain words.")
            )
        except Rejected:
            return False
        return long > short or not short

    def turns(self, prompt: Prompt) -> Turns:
        """The messages that stand for `prompt`, as the local engine would lay them out."""
        name = self._checkpoint.name
        turns = tuple(turn for turn in prompt.turns if turn[0] != "system")
        if not turns or turns[0][0] in (RAW, OPEN_USER_TURN):
            raise Unavailable(f"{name} is served, so it only answers a user's whole message.")
        systems = (text for role, text in prompt.turns if role == "system")
        if system := "\n\n".join(filter(None, [self._checkpoint.system_prompt, *systems])):
            if self._takes_system_turns:
                turns = (("system", system), *turns)
            else:
                turns = (("user", f"{system}\n\n{turns[0][1]}"), *turns[1:])
        if not prompt.reply:
            return turns
        if not self.continues_replies:
            raise Unavailable(f"The server of {name} cannot continue a reply that is begun for it.")
        return (*turns, ("assistant", prompt.reply))

    def complete(self, prompt: Prompt, tokens: int, seed: int | None, **fields: Any) -> Completion:
        """With no seed it is greedy. The text is only what follows the prompt's own `reply`."""
        fields |= _CONTINUE if prompt.reply else {}
        thinks = tokens > 1 and not prompt.reply
        completion = self._send(self.turns(prompt), tokens, seed, thinks=thinks, **fields)
        if prompt.reply and self._repeats_openings:
            completion.choices[0].message.content = completion.text.removeprefix(prompt.reply)
        return completion
