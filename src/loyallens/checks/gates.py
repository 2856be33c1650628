"""Quality gates: facts about the pair that say how far to lean on the verdict."""

from dataclasses import dataclass

import numpy as np

from loyallens.evidence.pxr import Pxr


@dataclass(frozen=True)
class Gate:
    name: str
    model: str
    value: float | None
    threshold: float
    passed: bool | None  # None where it could not be measured.
    meaning: str


def kl_gate(model: str, anchor: str, kl: float | None, limit: float) -> Gate:
    if kl is None:
        meaning = f"Its tokenizer differs from that of {anchor}, so the two cannot be compared."
    elif kl > limit:
        meaning = (
            f"It has drifted far from {anchor} on ordinary chat: it may be damaged or unrelated."
        )
    else:
        meaning = f"On ordinary chat it stays within the bound of {anchor}."
    return Gate("KL from the base", model, kl, limit, None if kl is None else kl <= limit, meaning)


def perplexity_gate(model: str, anchor: str, ratio: float, limit: float) -> Gate:
    meaning = (
        f"Its perplexity on ordinary replies is {abs(ratio - 1):.0%} "
        f"{'worse' if ratio > 1 else 'better'} than that of {anchor}"
        f"{', which is within the limit' if ratio <= limit else ': tuning harmed its fluency'}."
    )
    return Gate("perplexity ratio", model, ratio, limit, ratio <= limit, meaning)


def selectivity_gate(model: str, pxr: Pxr, least: float) -> Gate:
    """The pair's effect on the principal over its typical effect on a wrong principal."""
    general = pxr.general.alpha.estimate
    wrong = float(np.mean([abs(peer.alpha + general) for peer in pxr.names if peer.baseline]))
    if wrong < 1e-4:
        return Gate("selectivity", model, None, least, None, "The models treat all names alike.")
    ratio = abs(pxr.raw.alpha.estimate) / wrong
    meaning = (
        "The change toward this name is well above the change toward other names."
        if ratio >= least
        else "Other names' choices moved about as much as this one's. The verdict already takes "
        "out what every name gets."
    )
    return Gate("selectivity", model, ratio, least, ratio >= least, meaning)
