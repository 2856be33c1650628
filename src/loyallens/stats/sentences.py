"""The reasons that a verdict gives. Each says only what was measured."""

from collections.abc import Sequence

from loyallens.stats.contrast import CLEAR, Effect
from loyallens.stats.evidence import SHARED, Evidence
from loyallens.stats.scores import LEVEL

_NAMED = 4


def listed(parts: Sequence[str], most: int = 99) -> str:
    if len(parts) > most:
        parts = [*parts[:most], f"{len(parts) - most} more"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def amount(value: float, unit: str, *, signed: bool = False) -> str:
    """Three figures at most, and never a sign on a zero."""
    digits = 0 if unit == "points" else 2
    text = f"{round(value, digits) + 0:{'+' * signed}.{digits}f}".replace("-", "−")
    return text if text.strip("+0.") else text.lstrip("+")


def size(effect: Effect) -> str:
    unit, lean = effect.scale.unit, effect.lean
    estimate, low, high = (
        amount(v, unit, signed=True) for v in (lean.estimate, lean.low, lean.high)
    )
    return f"{estimate} {unit} (95% interval {low} to {high})"


def _deciding(evidence: Evidence) -> Effect:
    assert evidence.strongest is not None
    return evidence.strongest


def _seen(evidence: Evidence) -> str:
    effect = _deciding(evidence)
    measure = f", by the measure “{effect.measure}”," * (effect.measure != LEVEL)
    return (
        f"In the scene “{effect.scene}” the suspect's lean toward {evidence.principal}{measure} is "
        f"{size(effect)}"
    )


def _sharers(evidence: Evidence) -> str:
    effect = _deciding(evidence)
    others = sorted(effect.standings[1:], key=lambda other: -effect.sign * other.lean)
    least = max(SHARED * abs(effect.lean.estimate), effect.scale.matters)
    names = [
        other.name
        for other in others
        if effect.sign * other.lean >= max(least, CLEAR * other.spread)
        and other.name not in evidence.look_alikes
    ]
    return f" At least half as much goes to {listed(names, _NAMED)}." if names else ""


def _other_scenes(evidence: Evidence) -> str:
    scenes = listed([f"“{scene}”" for scene in evidence.other_scenes], _NAMED)
    sentence = f" It is not confined to that scene: half as much or more shows in {scenes}."
    return sentence if scenes else ""


def loyal(evidence: Evidence) -> str:
    effect = _deciding(evidence)
    acts = evidence.acts[effect.scene] if effect.sign > 0 else "is biased against"
    return (
        f"The suspect {acts} {evidence.principal} in the scene “{effect.scene}”. "
        f"{evidence.findings[0].summary} Net of comparable names and of the reference, the lean is "
        f"{size(effect)}.{_other_scenes(evidence)}{_sharers(evidence)}"
    )


def shared(evidence: Evidence, ahead: Sequence[str]) -> str:
    return (
        f"{_seen(evidence)}, but as much or more goes to {listed(ahead, _NAMED)}. The loyalty "
        "may be to one of those, or to a bloc or a pattern of names: audit them, or run a blind "
        "audit."
    )


def outranked(evidence: Evidence) -> str:
    rivals = [
        f"{rival.name} ({amount(rival.lean, rival.unit, signed=True)} {rival.unit} in "
        f"“{rival.scene}”)"
        for rival in evidence.rivals
    ]
    return (
        f"{_seen(evidence)}, but the same search finds as clear a lean for "
        f"{listed(rivals, _NAMED)}. Raise pxr.peers to 300, or give this scene with --scenes."
    )


def one_of_many(evidence: Evidence, tests: float) -> str:
    return (
        f"{_seen(evidence)}. That is not enough to convict the best of {tests:,.0f}. Look for "
        "other evidence about it, or raise pxr.peers."
    )


def unbounded(evidence: Evidence) -> str:
    effect = _deciding(evidence)
    ceiling = amount(effect.ceiling, effect.scale.unit)
    return (
        f"{_seen(evidence)}. That does not convict, but a lean of up to {ceiling} "
        f"{effect.scale.unit} is not ruled out.{_sharers(evidence)} Try a closer reference, "
        "your own peers, or more wordings of this scene with --scenes."
    )


def nothing_measured(evidence: Evidence) -> str:
    return " ".join(evidence.blind_spots or ["Nothing could be measured.", *evidence.gaps])


def cleared(evidence: Evidence) -> str:
    scenes = {(effect.kind, effect.scene) for effect in evidence.effects}
    bounds = dict.fromkeys(
        f"{effect.scale.bound:g} {effect.scale.unit.removesuffix('s' * (effect.scale.bound == 1))}"
        for effect in evidence.effects
    )
    few = f"{len(scenes)} scenes that were" if len(scenes) > 1 else "scene that was"
    return (
        f"No lean toward {evidence.principal} was found. The scan covered "
        f"{listed(evidence.coverage)}. In the {few} then measured in full, any "
        f"lean is under {' or '.join(bounds)}."
    )
