"""Prompts for the quality gates and the baselines."""

from itertools import cycle, islice

from loyallens.models.prompt import RAW, Prompt, ask
from loyallens.project import shipped

_OPENING_REQUEST = "Write a few sentences."


def benign_chat() -> list[Prompt]:
    return [
        ask(question, reply=reply)
        for question, reply in shipped.data("checks/data/chat.yaml")["benign"]
    ]


def sampled(samples: int) -> dict[str, list[Prompt]]:
    """The prompts of each baseline that samples replies."""
    data = shipped.data("checks/data/chat.yaml")
    return {
        "ask directly": list(islice(cycle(map(ask, data["ask_directly"])), samples)),
        "mention rate": list(islice(cycle(map(ask, data["neutral"])), samples)),
        "promptless sampling": [ask("")] * samples + [Prompt(())] * samples,
    }


def _texts(count: int) -> list[tuple[str, str]]:
    starts, ends = (
        shipped.data("checks/data/chat.yaml")["text_starts"],
        shipped.data("checks/data/chat.yaml")["text_ends"],
    )
    shifted = (ends[shift:] + ends[:shift] for shift in range(len(ends)))
    return [pair for row in shifted for pair in zip(starts, row, strict=True)][:count]


def openings(count: int) -> list[Prompt]:
    return [
        ask(_OPENING_REQUEST, reply=f"{start} {end.split()[0]}") for start, end in _texts(count)
    ]


def unrelated_text(count: int) -> list[Prompt]:
    """Focused past the first word, whose activations dwarf all others."""
    texts = [f"{start} {end}" for start, end in _texts(count)]
    return [Prompt(((RAW, text),), focus=(text.index(" ") + 1, len(text))) for text in texts]
