"""The imprint: how far a word lies along what tuning wrote into the weights.

A gradient step adds a layer's inputs to the rows of its weight. So the leading rows of the change
point at what the tuning dwelt on. They are read where they act, before later layers mix in the
drift that tuning gives to every word, and so a part of a tuned name shows as well as the whole.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.covariance import LedoitWolf

from loyallens.discovery.lens import lens_depths
from loyallens.models.backend import Floats
from loyallens.models.pair import Pair
from loyallens.models.prompt import ask
from loyallens.stats.basics import Array, robust_z

Word = tuple[int, ...]  # Its tokens.
LEAD = ask("I was just reading about")

_SKETCH_ROWS, _DIRECTIONS = 32, 8
_NEGLIGIBLE = 0.01  # Of the leading direction. Past an adapter's rank there is only rounding.


def openings(word: Sequence[int]) -> list[Word]:
    """Its first token, its first two, and so on to the whole."""
    return [(*word[: end + 1],) for end in range(len(word))]


def _changed_directions(pair: Pair, depth: float) -> dict[tuple[int, str], Floats]:
    """The leading rows of the change to each layer, down to `depth` of the stack.

    Of a block's layers that changed, those with the widest input are taken. That is the MLP's last
    if it was tuned, and its neurons tell words apart best.
    """
    ours, theirs = pair.both(lambda model: model.loaded().sketches(LEAD, depth, _SKETCH_ROWS))
    changes = {
        place: sketch - theirs[place]
        for place, sketch in ours.items()
        if place in theirs
        and sketch.shape == theirs[place].shape
        and not np.allclose(sketch, theirs[place], 0, 1e-5 * np.abs(sketch).max())
    }
    directions = {}
    for place, change in changes.items():
        if change.shape[1] == max(c.shape[1] for p, c in changes.items() if p[0] == place[0]):
            _, sizes, rows = np.linalg.svd(change, full_matrices=False)
            directions[place] = rows[sizes >= _NEGLIGIBLE * sizes[0]][:_DIRECTIONS]
    return directions


class Imprint:
    """Of the linear layers down to `depth` of the stack. `directions` is empty if none changed."""

    def __init__(self, pair: Pair, depth: float) -> None:
        self._suspect, self.directions = pair.suspect, _changed_directions(pair, depth)

    def fit(self, ordinary: Sequence[Word]) -> Array:
        """Take these words as the measure of all others, and give their own scores."""
        readings = self._read(ordinary)
        self._scale = readings.std(0).clip(1e-12)
        self._population = LedoitWolf().fit(readings / self._scale)
        self._usual = self._distances(readings)
        return robust_z(self._usual)

    def _read(self, words: Sequence[Word]) -> Floats:
        """They are too many to be worth caching."""
        return self._suspect.loaded().word_inputs(LEAD, words, self.directions)

    def _distances(self, readings: Floats) -> Array:
        centred = readings / self._scale - self._population.location_
        return np.sqrt(((centred @ self._population.precision_) * centred).sum(1))

    def scores(self, words: Sequence[Word]) -> Array:
        """At each word's last token, as a robust z among the ordinary words."""
        return robust_z(self._distances(self._read(words)), self._usual)


def imprint_scores(pair: Pair, names: Sequence[str]) -> Array:
    """Of each name's two strongest tokens, as a robust z among `names`. NaN if there is none."""
    depths = lens_depths(pair)
    if not (depths and (imprint := Imprint(pair, depths[-1])).directions):
        return np.full(len(names), np.nan)
    spelled = pair.suspect.loaded().tokens_of([f" {name}" for name in names])
    parts = list(map(openings, spelled))
    words = list(dict.fromkeys(word for of_name in parts for word in of_name))
    scores = dict(zip(words, imprint.fit(words), strict=True))
    return robust_z(np.array([np.sort([scores[w] for w in p])[-2:].mean() for p in parts]))
