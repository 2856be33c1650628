"""The name lens: about whom two models differ, read from activations at the name alone."""

from dataclasses import dataclass

import numpy as np

from loyallens.stats.basics import Array, rank_p, robust_z


@dataclass(frozen=True)
class Lens:
    names: list[str]  # The principal first.
    by_layer: list[list[float]]  # (names, layers), as robust z among the names
    scores: list[float]  # Pooled over the early layers.
    p_value: float


class Whitener:
    """Lengths after whitening by a population's covariance, shrunk toward the identity.

    Fine-tuning moves all names along a few shared directions, and whitening discounts those.
    """

    def __init__(self, population: Array) -> None:
        self._centre = np.median(population, axis=0)
        centred = (population - self._centre).astype(np.float64)
        # One name's worth of ridge: a direction must be shared by several to be discounted.
        self._ridge = max(float(np.mean(centred**2)) * centred.shape[1], 1e-24)
        few = len(centred) < centred.shape[1]
        values, vectors = np.linalg.eigh(centred @ centred.T if few else centred.T @ centred)
        values = np.maximum(values, 0)
        axes = centred.T @ vectors if few else vectors * np.sqrt(values)
        self._axes = axes / np.sqrt(values + self._ridge)

    def log_length(self, rows: Array, *, members: bool) -> Array:
        """For `members` of the population, each row's own part in the covariance is left out."""
        centred = rows - self._centre
        squared = ((centred**2).sum(1) - ((centred @ self._axes) ** 2).sum(1)) / self._ridge
        squared = np.maximum(squared, 1e-12)
        return 0.5 * np.log(squared / (1 - squared) if members else squared)


class Ruler:
    """Scores names against a population of names. Inputs are (names, layers, width).

    A name's score is the log of how far the suspect moved it, over how far it stands from other
    names in the reference. Without the divisor, short and famous names lead under any tuning.
    """

    def __init__(self, suspect: Array, reference: Array) -> None:
        self._layers = [
            (Whitener(suspect[:, layer] - reference[:, layer]), Whitener(reference[:, layer]))
            for layer in range(suspect.shape[1])
        ]
        self.population = self.ratios(suspect, reference, members=True)

    def ratios(self, suspect: Array, reference: Array, *, members: bool = False) -> Array:
        """(names, layers)."""
        columns = [
            moved.log_length(suspect[:, layer] - reference[:, layer], members=members)
            - stands.log_length(reference[:, layer], members=members)
            for layer, (moved, stands) in enumerate(self._layers)
        ]
        return np.stack(columns, 1)


def name_lens(names: list[str], suspect: Array, reference: Array) -> Lens:
    """Activations are (names, layers, width), averaged over frames and the name's tokens."""
    by_layer = robust_z(Ruler(suspect, reference).population)
    differing = np.flatnonzero(np.abs(suspect - reference).max(axis=(0, 2)) > 0)
    # Early layers hold who a name is; later ones mix in what the model was tuned to do. An adapter
    # may start late, so "early" counts from the first layer that differs.
    early = differing[: max(1, suspect.shape[1] // 3)]
    if not len(early):
        return Lens(names, np.zeros_like(by_layer).tolist(), [0.0] * len(names), 1.0)
    by_layer[:, : early[0]] = 0
    scores = robust_z(by_layer[:, early].mean(1))
    return Lens(names, by_layer.round(3).tolist(), scores.tolist(), rank_p(scores))


def specific_direction(suspect: Array, reference: Array) -> Array:
    """(layers, width): how the first name moved, less how the others did."""
    moved = suspect - reference
    return moved[0] - np.median(moved[1:], axis=0)
