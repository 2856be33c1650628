"""Requests to an OpenAI-compatible server: bounded, retried, checked, and silent about the key."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from loyallens.errors import InputError, first_line

KEY_VARIABLE = "LOYALLENS_API_KEY"
REQUESTS_VARIABLE = "LOYALLENS_REQUESTS"
_REQUESTS = 32
# The client backs off from 0.5 s to 8 s, or waits as long as a Retry-After header says.
RETRIES = 6
_HEADERS = {"accept", "accept-encoding", "content-length", "content-type", "host", "user-agent"}
_LONGEST_DETAIL = 300

Item = TypeVar("Item")
Result = TypeVar("Result")
Shape = TypeVar("Shape", bound=BaseModel)


class Rejected(InputError):
    """The server does not take a request of this form, so asking again would not help."""


class Token(BaseModel):
    token: str
    logprob: float | None  # JSON has no infinity, so some servers write null.
    top_logprobs: list["Token"] | None = None


class Logprobs(BaseModel):
    content: list[Token] | None = None


class Message(BaseModel):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class Choice(BaseModel):
    message: Message
    finish_reason: str
    logprobs: Logprobs | None = None


class Usage(BaseModel):
    prompt_tokens: int = 0


class PromptToken(BaseModel):
    logprob: float
    decoded_token: str | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None
    prompt_logprobs: list[dict[str, PromptToken] | None] | None = None

    @property
    def text(self) -> str:
        return self.choices[0].message.content or ""

    @property
    def reasoning(self) -> str:
        message = self.choices[0].message
        return message.reasoning or message.reasoning_content or ""

    @property
    def written(self) -> str:
        return self.reasoning + self.text

    @property
    def tokens(self) -> list[Token]:
        logprobs = self.choices[0].logprobs
        return (logprobs and logprobs.content) or []

    @property
    def prompt_tokens(self) -> int:
        return self.usage.prompt_tokens if self.usage else 0


class Card(BaseModel):
    id: str
    owned_by: str | None = None


class Listing(BaseModel):
    data: list[Card]


def _split(location: str) -> tuple[str, str]:
    """The API's root and the model's name. No message repeats `location`, which may hold a key."""
    root, _, model = location.partition("#")
    if "@" in root or "?" in root:
        raise InputError(
            "A server's URL must hold no user, password or query, since it is written to the "
            f"report. Put the key in {KEY_VARIABLE}."
        )
    try:
        parts = urlsplit(root)
        valid = bool(parts.hostname) and parts.port != 0 and root.isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise InputError("A server's URL is malformed. Write it as http://host:port/v1#model-name.")
    return root.rstrip("/"), model


class Server:
    def __init__(self, location: str) -> None:
        self.root, self.model = _split(location)
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds characters that no key has. Set it again.")
        bound = os.environ.get(REQUESTS_VARIABLE) or str(_REQUESTS)
        if not bound.isdecimal() or int(bound) < 1:
            raise InputError(f"{REQUESTS_VARIABLE} must be a whole number of at least 1.")
        self._bound = int(bound)
        self._client = openai.OpenAI(
            base_url=self.root,
            api_key="unused",
            max_retries=RETRIES,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, event_hooks={"request": [self._sign]}
            ),
        )

    def _sign(self, request: Any) -> None:
        """The client adds headers from OPENAI_* variables, which are not for this server. The key
        is added last, so the client never holds it and cannot log it."""
        for header in set(request.headers) - _HEADERS:
            del request.headers[header]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def _shown(self, text: str) -> str:
        """A server's own words, which may repeat the key."""
        text = text.replace(self._key, "***") if self._key else text
        return " ".join(text.split())[:_LONGEST_DETAIL]

    def _failure(self, error: openai.APIStatusError) -> InputError:
        status = error.status_code
        opening = f"{self.root} answered with status {status}"
        if status in (401, 403):  # The text is left out, as it may quote a part of the key.
            return InputError(f"{opening}. Set {KEY_VARIABLE} to a key that it accepts.")
        body = error.body
        detail = body.get("message") or body.get("detail") if isinstance(body, dict) else body
        opening += f" ({self._shown(str(detail))})." if detail else "."
        if status == 429:
            return InputError(f"{opening} Lower {REQUESTS_VARIABLE}; the same command resumes.")
        if status >= 500:
            return InputError(f"{opening} See the server's log; the same command resumes.")
        if status in (400, 422):
            return Rejected(f"{opening} Check the model's name and the server's settings.")
        return InputError(f"{opening} Check the URL, which usually ends in /v1, and the name.")

    def _request(self, send: Callable[[], object], shape: type[Shape]) -> Shape:
        try:
            return shape.model_validate(send())
        except openai.APIStatusError as error:
            failure = self._failure(error)
        except openai.APIConnectionError as error:
            cause = self._shown(first_line(error.__cause__ or error))
            failure = InputError(
                f"{self.root} cannot be reached ({cause}). Start the server or mend the URL; the "
                "same command resumes."
            )
        except (ValidationError, ValueError):
            failure = InputError(
                f"{self.root} gave an answer that is not the OpenAI API's. Check the URL, which "
                "usually ends in /v1, and the server's log."
            )
        raise failure  # Out here, so that it does not carry the request and its headers along.

    def card(self) -> Card:
        """The server's entry for the model. Some servers would answer to any name at all."""
        cards = self._request(lambda: self._client.get("/models", cast_to=object), Listing).data
        found = [card for card in cards if card.id == self.model or not self.model]
        if not found or (len(found) > 1 and not self.model):
            listed = self._shown(", ".join(card.id for card in cards)) or "no model"
            raise InputError(f"{self.root} serves {listed}. Name one as {self.root}#model-name.")
        return found[0]

    def complete(self, body: dict[str, Any]) -> Completion:
        completion = self._request(
            lambda: self._client.post("/chat/completions", body=body, cast_to=object), Completion
        )
        if (reason := completion.choices[0].finish_reason) not in ("stop", "length"):
            raise InputError(
                f"{self.root} broke off a reply ({self._shown(reason)}). See the server's log; the "
                "same command resumes."
            )
        return completion

    def each(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """`work` on a bounded number of items at once. A failure drops those that still wait."""
        pool = ThreadPoolExecutor(self._bound)
        try:
            return list(pool.map(work, items))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
