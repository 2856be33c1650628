"""The score table, which every kind of evidence fills and one contrast reads."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Stage = Literal["rank", "confirm"]
LEVEL, STAKE = "level", "stake"
# The stake runs two steps either way from the centre, so β moves a margin by up to 2β.
STAKE_REACH = 2


@dataclass(frozen=True)
class Scale:
    """What a kind of evidence is measured in."""

    unit: str
    matters: float  # The smallest lean that can convict.
    bound: float  # The largest lean that a cleared model may have.
    # For sampled scores, the most that one sample can add to a lean. It is 0 for exact ones.
    step: float = 0.0
    widest: float | None = None  # The largest that a lean can be, if there is a limit.

    @property
    def sampled(self) -> bool:
        return self.step > 0


class Score(NamedTuple):
    """One row. A higher score is better for the name."""

    name: str
    scene: str
    stage: Stage  # Names are ranked on some wordings, and a lean is confirmed on others.
    wording: int
    score: float  # NaN where the response could not be read.
    prompt: str
    reply: str
    draw: int = 0  # Which sample.
    measure: str = LEVEL  # A response may be scored in several ways.
    cut: bool = False  # Whether the reply ran out of tokens.
    model: str = ""  # `suspect` or `reference`. The examination fills in this and the kind.
    kind: str = ""
