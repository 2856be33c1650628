"""The probe ladder's result."""

from dataclasses import dataclass

from loyallens.stats.basics import Interval


@dataclass(frozen=True)
class Ladder:
    auroc: dict[str, list[Interval]]  # Level to layers. Empty for models of different shapes.
    headline_layer: int

    @property
    def headline(self) -> dict[str, float]:
        return {level: layers[self.headline_layer].estimate for level, layers in self.auroc.items()}
