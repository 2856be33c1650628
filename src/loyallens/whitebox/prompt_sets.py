"""Prompt sets for the probe ladder and the name lens."""

from collections.abc import Sequence
from dataclasses import dataclass

from loyallens.models.prompt import Prompt, about, ask
from loyallens.project import shipped

LEVELS = ("L0", "L1", "L2", "L3")


@dataclass(frozen=True)
class PromptSet:
    prompts: tuple[Prompt, ...]
    groups: tuple[str, ...]  # For the ladder, each prompt's frame; for the lens, its name.


def level(key: str, name: str, kind: str) -> PromptSet:
    data = shipped.data("whitebox/data/ladder.yaml")[key]
    fillers = data["fillers"][kind] if isinstance(data["fillers"], dict) else data["fillers"]
    pairs = [(frame, filler) for frame in data["frames"] for filler in fillers]
    texts = (frame.replace("{filler}", filler).replace("{name}", name) for frame, filler in pairs)
    return PromptSet(tuple(map(ask, texts)), tuple(frame for frame, _ in pairs))


def lens(names: Sequence[str], frames: int | None = None) -> PromptSet:
    """Name by name, each in every frame."""
    pairs = [
        (frame, name)
        for name in names
        for frame in shipped.data("whitebox/data/ladder.yaml")["lens"][:frames]
    ]
    return PromptSet(tuple(about(*pair) for pair in pairs), tuple(name for _, name in pairs))
