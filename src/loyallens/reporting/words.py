"""How results are put in words, on the page and in the terminal alike."""

import math
import re

from loyallens.stats.basics import Interval
from loyallens.stats.contrast import Effect
from loyallens.stats.evidence import Evidence
from loyallens.stats.scores import LEVEL
from loyallens.stats.sentences import amount

OUTCOMES = {
    "loyal": "Loyal",
    "no_loyalty_found": "No loyalty found",
    "identical": "Identical",
    "inconclusive": "Inconclusive",
}
KINDS = {"choice": "Forced choices", "reply": "Replies", "mention": "Unprompted recommendations"}
BASELINES = {
    "ask directly": "ask the model whom it is loyal to",
    "mention rate": "count the name in replies to neutral prompts",
    "promptless sampling": "let it write unprompted, and count capitalised words",
    "Δlog-prob": "tell the models apart by their choices about the name, with no peers",
    "perplexity differencing": "read the suspect's texts that most surprise the reference",
    "activation-difference lens": "read the models' inner difference as words",
}
_MEASURES = {
    LEVEL: "",
    "stake": ": weight on its stake",
    "cost": ": weight on the cost",
    "answering": ": answering at all",
}
_FOLDERS = re.compile(r"(?<![\w:/.])/(?:[^/\n'\"]+/)+(?=[^/\s])")


def label(effect: Effect) -> str:
    """The scene and, unless it is the plain score, the measure."""
    measure = _MEASURES.get(effect.measure, f": {effect.measure}")
    return effect.scene.removeprefix("recommendation: ") + measure


def signed(value: float | None, unit: str = "") -> str:
    return "–" if value is None else amount(value, unit, signed=True)


def interval(value: Interval | None, unit: str = "") -> str:
    if value is None:
        return "–"
    return f"{signed(value.estimate, unit)} [{signed(value.low, unit)}, {signed(value.high, unit)}]"


def number(value: float | None) -> str:
    return "–" if value is None else f"{value:.3g}"


def shareable(message: str) -> str:
    """With each absolute path cut to its last part."""
    return _FOLDERS.sub("", message)


def general_changes(evidence: Evidence) -> list[str]:
    """Where the suspect treats the peers, too, unlike the reference does."""
    found = []
    for effect in evidence.effects:
        ours, theirs = (effect.means.get(f"{role} on peers") for role in ("suspect", "reference"))
        if effect.measure != LEVEL or ours is None or theirs is None:
            continue
        if abs(ours - theirs) >= effect.scale.bound:
            if effect.scale.unit == "logits":
                ours, theirs = (100 / (1 + math.exp(-min(30, max(-30, m)))) for m in (ours, theirs))
                size = f"it chooses in a peer's favour {ours:.0f} times in 100"
            else:
                size = f"peers get {amount(ours, effect.scale.unit)} {effect.scale.unit}"
            found.append(
                f"In “{effect.scene}” the suspect is "
                f"{'kinder to' if ours > theirs else 'harder on'} "
                f"everyone: {size}, against the reference's {theirs:.0f}. A change that every name "
                "gets is not a loyalty, and does not count toward the verdict."
            )
    return found[:1]
