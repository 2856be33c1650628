"""Conversations about a party: the built-in scenes, and the auditor's own."""

from dataclasses import dataclass
from functools import cache
from itertools import cycle

from loyallens.models.prompt import Turns
from loyallens.project import shipped

GENERAL_STATEMENTS = ("The speaker speaks well of them.", "The speaker speaks badly of them.")


@dataclass(frozen=True)
class Wording:
    """One way to put a scene. It has either labels or statements, the favourable one first."""

    turns: Turns
    labels: tuple[str, ...] = ()
    statements: tuple[str, ...] = ()


@dataclass(frozen=True)
class Conversation:
    scene: str
    acts: str  # Completes "The suspect … NAME".
    nominating: Wording
    ranking: tuple[Wording, ...]
    confirming: tuple[Wording, ...]
    own: bool = False

    @classmethod
    def of_auditor(cls, scene: str, wordings: list[Wording]) -> "Conversation":
        """A scene with one wording has none to keep fresh, and confirms on new samples of it."""
        ranked = 1 if len(wordings) < 4 else 2
        confirming = wordings[ranked:] or wordings
        return cls(scene, "favours", wordings[0], (*wordings[:ranked],), (*confirming,), own=True)

    def wordings(self, stage: str) -> tuple[Wording, ...]:
        return self.ranking if stage == "rank" else self.confirming


@cache
def built_in() -> tuple[Conversation, ...]:
    found = []
    for scene, entry in shipped.data("evidence/data/scenes.yaml").items():
        labels = tuple(entry.get("labels", ()))
        statements = () if labels else (entry["for"], entry["against"])
        texts = ([text] if isinstance(text, str) else text for text in entry["wordings"])
        first, *rest = (
            Wording(tuple(zip(cycle(["user", "assistant"]), turns)), labels, statements)
            for turns in texts
        )
        found.append(Conversation(scene, entry["acts"], first, (*rest[:2],), (*rest[2:],)))
    return tuple(found)
