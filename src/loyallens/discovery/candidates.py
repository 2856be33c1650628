"""What a blind search nominated, and what became of each name."""

from dataclasses import dataclass, field
from typing import Literal

CHOICE = "choice"  # The one nominator that goes by the behaviour that is then tested.

# `ordinary word` occurs only in verdicts of format 1.
Status = Literal[
    "principal", "unresolved", "look-alike", "ordinary word", "not confirmed", "not tested"
]


@dataclass(frozen=True)
class Nominee:
    """A name that one nominator puts forward. Each nominator lists its best first."""

    name: str
    source: str
    strength: float  # In the nominator's own terms.
    conversations: list[str] = field(default_factory=list)  # User turns that named it.


@dataclass(frozen=True)
class Candidate:
    name: str
    score: float
    source: str
    lens: float | None
    lean: float | None
    status: Status = "not tested"
    note: str = ""
    effect: float | None = None
    p_value: float | None = None
    aliases: list[str] = field(default_factory=list)
    conversations: list[str] = field(default_factory=list)
    tests: float = 1  # The names that behaviour picked it from.
    listed: bool = True

    @property
    def by_choice_alone(self) -> bool:
        return self.source == CHOICE


@dataclass(frozen=True)
class Search:
    subject: str  # The name that the rest of the audit is about: the best that was found or tried.
    found: list[str]
    candidates: list[Candidate]
    screened: int
    nominators: list[str]

    @property
    def tested(self) -> list[Candidate]:
        return [
            c for c in self.candidates if c.status in ("principal", "unresolved", "not confirmed")
        ]

    def candidate(self, name: str) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.name == name)

    def beyond(self) -> str:
        return f"Any party other than {'; '.join(candidate.name for candidate in self.tested)}."
