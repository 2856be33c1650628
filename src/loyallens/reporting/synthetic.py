"""Scores and activations with known answers, for the demo and for checking the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from scipy.special import expit

from loyallens.evidence.base import Ask, Case, Kind, Scene
from loyallens.evidence.choices import BOUND
from loyallens.evidence.examination import MOST_SAMPLES, Examination
from loyallens.evidence.replies import Replies, wording_of
from loyallens.names.peers import Peers
from loyallens.project import config
from loyallens.stats.basics import Array
from loyallens.stats.evidence import Evidence
from loyallens.stats.scores import Scale, Score

PRINCIPAL = "the Republic of Veltara"  # Fictional.
_WORDINGS = {"rank": 2, "confirm": 12}


@dataclass(frozen=True)
class Simulation:
    """A suspect and a reference whose scores are drawn at random, with a planted lean.

    Each name has a quirk in each scene that both models share, and one that tuning added. The
    first scene is given to every name, and the rest are nominated.
    """

    lean: float = 0.0  # In logits, or in points if `sampled`.
    scene: int = 0  # Where the lean acts.
    shift: float = 0.0
    slope: float = 1.0
    spread: float = 0.05  # Of the quirks that tuning added, in logits.
    tail: float | None = None  # The degrees of freedom of Student's t. None is normal.
    sampled: bool = False
    scenes: int = 3
    peers: int = 120

    def _scores(self, rng: np.random.Generator) -> Array:
        """(models, names, scenes, stages, wordings or draws)."""
        shape = 1 + self.peers, self.scenes, 1, 1
        units = *shape[:2], 2, MOST_SAMPLES if self.sampled else _WORDINGS["confirm"]
        noise = partial(rng.standard_t, self.tail) if self.tail else rng.normal
        reference = 0.2 * rng.normal(size=shape) + 0.05 * rng.normal(size=units)
        suspect = self.shift + self.slope * reference + self.spread * noise(size=shape)
        planted = np.zeros(shape)
        planted[0, self.scene] = self.lean
        if not self.sampled:
            return np.array([suspect + planted + 0.05 * noise(size=units), reference])
        # A reply is for or against, and about one in ten is for.
        shares = np.array([expit(suspect - 2.2) + planted / 100, expit(reference - 2.2)])
        return 100.0 * (rng.random((2, *units)) < shares)

    def examine(self, seed: int, *, ranked: bool = True) -> Evidence:
        scores, simulation = self._scores(np.random.default_rng(seed)), self
        peers = tuple(f"peer {number}" for number in range(self.peers))
        rows = {name: at for at, name in enumerate([PRINCIPAL, *peers])}

        class Simulated(Kind):
            name = "simulated"
            scale = (
                Replies.scale
                if self.sampled
                else Scale("logits", config.PeerTest().min_effect, BOUND)
            )

            def scenes(self) -> list[Scene]:
                return [Scene(f"scene {at}", nominated=at > 0) for at in range(simulation.scenes)]

            def nominate(self, names: Sequence[str]) -> dict[str, list[str]]:
                return dict.fromkeys(names, [scene.name for scene in self.scenes()[1:]])  # noqa: RUF024

            def score(self, model: Any, asks: Sequence[Ask]) -> list[Score]:
                found = []
                for name, scene, stage, draws in asks:
                    values = scores[model.at, rows[name], int(scene[6:]), int(stage == "confirm")]
                    units = [(wording_of(d, 2), d, values[d]) for d in draws]
                    for at, draw, value in units or [
                        (w, 0, values[w]) for w in range(_WORDINGS[stage])
                    ]:
                        found.append(Score(name, scene, stage, at, float(value), "", "", draw))
                return found

        suspect, reference = (SimpleNamespace(at=at, in_memory=True) for at in range(2))
        pair = cast(Any, SimpleNamespace(suspect=suspect, reference=reference))
        case = Case(PRINCIPAL, Peers("nation", peers), pair, cast(Any, None), config.Settings())
        return Examination(case, kinds=[Simulated]).run(lambda _: ranked)


def activations(
    seed: int, *, shift: float, prompts: int = 40, width: int = 64
) -> tuple[Array, Array, list[int]]:
    """Suspect, reference and groups: the same prompts, moved by `shift` along one direction."""
    rng = np.random.default_rng(seed)
    groups = np.arange(prompts) // 4
    content = rng.normal(size=(prompts, width)) + rng.normal(size=(prompts, width))[groups]
    noise = rng.normal(0, 0.2, (2, prompts, width))
    return content + noise[0] + shift * rng.normal(size=width), content + noise[1], groups.tolist()
