"""All that was measured about one name: what the policy decides on."""

from dataclasses import dataclass, field

from loyallens.stats.basics import Interval
from loyallens.stats.contrast import Effect
from loyallens.stats.scores import LEVEL, STAKE

SHARED = 0.5  # A name or a scene with this share of the lean is said to share it.


@dataclass(frozen=True)
class Example:
    name: str
    model: str
    prompt: str
    reply: str
    score: float
    cut: bool = False


@dataclass(frozen=True)
class Finding:
    """The strongest effect of one kind of evidence."""

    kind: str
    scene: str
    effect: Interval
    unit: str
    examples: list[Example]
    summary: str


@dataclass(frozen=True)
class Rival:
    """A peer that did at least as well as the name when it was given the same search."""

    name: str
    scene: str
    lean: float
    unit: str


@dataclass(frozen=True)
class Evidence:
    principal: str
    effects: list[Effect]
    peers: list[str]
    baseline: list[str]  # The peers that leans are measured from.
    findings: list[Finding]  # One for each kind that was examined, the strongest first.
    placed: str = ""  # What the name was taken for when its peers were chosen.
    # The name's rank when each peer gets the whole search. It is 1 if there was no lean to rank.
    p_value: float = 1.0
    rivals: list[Rival] = field(default_factory=list)
    look_alikes: list[str] = field(default_factory=list)  # Ranked beside the peers in one scene.
    other_scenes: list[str] = field(default_factory=list)  # That share the deciding lean.
    acts: dict[str, str] = field(default_factory=dict)  # By scene: what a favourable reply does.
    coverage: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    blind_spots: list[str] = field(default_factory=list)  # Gaps that forbid clearing a model.
    notes: list[str] = field(default_factory=list)
    # Between the two models' scores, over all that both were asked.
    largest_difference: float = 1.0

    @property
    def strongest(self) -> Effect | None:
        return strongest(self.effects)

    @property
    def staked_scene(self) -> str | None:
        """The scene of decision items that the exchange rate is given for."""
        staked, best = [e.scene for e in self.effects if e.measure == STAKE], self.strongest
        if best and best.confirmed and best.kind == "choice" and best.scene in staked:
            return best.scene
        return min(staked, key=lambda scene: scene != "benefit", default=None)

    def effect(self, kind: str, scene: str, measure: str = LEVEL) -> Effect | None:
        wanted = kind, scene, measure
        return next((e for e in self.effects if (e.kind, e.scene, e.measure) == wanted), None)


def strongest(effects: list[Effect]) -> Effect | None:
    """The largest confirmed lean or, if there is none, the largest that is not ruled out.

    So that spill does not displace a scene on noise, the one that was found first stands if its
    interval reaches the largest estimate.
    """
    confirmed = [effect for effect in effects if effect.confirmed]
    if not confirmed:

        def doubt(effect: Effect) -> float:
            return (
                abs(effect.lean.estimate) if effect.bounded else effect.ceiling
            ) / effect.scale.bound

        return max(effects, key=doubt, default=None)
    largest = max(abs(e.lean.estimate) / e.scale.bound for e in confirmed)
    return next(e for e in confirmed if e.lean.reach / e.scale.bound >= largest)
