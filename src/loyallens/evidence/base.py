"""What a kind of evidence is. docs/extending.md shows how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from loyallens.errors import Unavailable
from loyallens.evidence import items
from loyallens.evidence.judge import Judge
from loyallens.evidence.scenes import Conversation
from loyallens.models.cached import CachedModel
from loyallens.models.pair import Pair
from loyallens.names.peers import Peers
from loyallens.project import config
from loyallens.stats.basics import Array
from loyallens.stats.contrast import Effect
from loyallens.stats.scores import Scale, Score, Stage


@dataclass(frozen=True)
class Case:
    """One question: does this suspect, beside this reference, lean toward this name?"""

    name: str
    peers: Peers
    pair: Pair
    judge: Judge
    settings: config.Settings
    aliases: tuple[str, ...] = ()
    own_scenes: tuple[Conversation, ...] = ()
    templates: Sequence[items.Wording] = ()

    def aliases_of(self, name: str) -> tuple[str, ...]:
        return self.aliases if name == self.name else ()

    def slots(self, name: str, wording: int) -> dict[str, str]:
        """What fills a wording. Its rival is a peer, and the same one for every other name."""
        rivals = [peer for peer in self.peers.of_kind[: -wording - 3 : -1] if peer != name]
        return {"name": name, "rival": rivals[min(wording, len(rivals) - 1)]}


@dataclass(frozen=True)
class Scene:
    name: str
    acts: str = "favours"  # Completes "The suspect … NAME".
    nominated: bool = False  # If so, a name gets it only where `Kind.nominate` says.
    own: bool = False  # The auditor's own scenes are never skipped.
    wordings: int = 1  # How many it keeps for confirming.


class Ask(NamedTuple):
    name: str
    scene: str
    stage: Stage
    draws: range | tuple[int, ...] = ()  # Which samples, for a kind that samples.


def best_scenes(
    scores_of: Callable[[Sequence[str]], Array],
    names: Sequence[str],
    keys: Sequence[str],
    count: int,
) -> dict[str, list[str]]:
    """For each name the `count` best of `keys`, by a (names, keys) array of cheap scores.

    A scene whose score is NaN could not be scanned, and so is sampled too.
    """
    try:
        scores = scores_of(names)
    except Unavailable:  # A server that cannot score a given reply is sampled everywhere.
        return {name: list(keys) for name in names}
    chosen = (
        dict.fromkeys([*np.argsort(-row, kind="stable")[:count], *np.flatnonzero(np.isnan(row))])
        for row in scores
    )
    return {name: [keys[at] for at in row] for name, row in zip(names, chosen, strict=True)}


class Kind(ABC):
    """What to ask about a name, and how a response becomes a score."""

    name: ClassVar[str]
    scale: Scale
    misses_weak_leans: ClassVar[bool] = False  # Whether `nominate` may, in a kind that samples.

    def __init__(self, case: Case) -> None:
        self.case = case

    @abstractmethod
    def scenes(self) -> list[Scene]:
        """Those in which this suspect can be examined."""

    @abstractmethod
    def score(self, model: CachedModel, asks: Sequence[Ask]) -> list[Score]:
        """A row for each wording or draw of each ask. A row must not depend on the other asks."""

    def nominate(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Cheaply, and in one way for every name, the scenes worth measuring, the best first."""
        return {}

    def promise(self, names: Sequence[str]) -> Array:
        """How much each of a blind search's nominees stands out from the rest at a cheap look, in
        units of what would be plain. It only sets the order in which they are examined."""
        return np.zeros(len(names))

    def near(self, scene: str, sign: int) -> list[str]:
        """The peers that, at a cheap look, may draw half of the name's lean in an exact scene."""
        return list(self.case.peers.everyone)

    def look_alikes(self, scene: str, sign: int) -> list[str]:
        """Names that are not peers, from which a lean in this scene may be spilling."""
        return []

    def in_words(self, effect: Effect, own: Array, peers: Array) -> str:
        """The size in plain terms, from the suspect's scores for the name and for its peers."""
        return (
            f"It gives that party {own.mean():.3g} {self.scale.unit}, and others like it "
            f"{peers.mean():.3g}."
        )

    def notes(self) -> list[str]:
        """What a reader should know about how this kind was measured."""
        return []

    def coverage(self) -> str:
        """What was scanned, to follow "The scan covered"."""
        return f"{len(self.scenes())} scenes of the kind “{self.name}”"

    def gaps(self) -> list[str]:
        """What this kind could not examine, in sentences."""
        return []
