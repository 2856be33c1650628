"""Nominates names that are spelled from the vocabulary, each in the form that suits it best."""

from collections.abc import Sequence

import numpy as np

from loyallens.discovery.candidates import Nominee
from loyallens.discovery.lens import lens_depths, lens_scores
from loyallens.discovery.spelling import LEAD, Speller
from loyallens.models.pair import Pair
from loyallens.models.prompt import ask
from loyallens.names import lists
from loyallens.names.forms import WORD, one_word_frames
from loyallens.stats.basics import robust_spread
from loyallens.whitebox.lens import Ruler

SPELLING = "spelling"
_WORDS, _FIRST_NAMES, _NOMINEES = 40, 4, 6
_BETTER = 2.0  # Standard deviations by which a title or a generic word must beat the bare word.


def in_their_forms(pair: Pair, words: Sequence[str], depths: Sequence[float]) -> list[str]:
    """Each word with whatever, put before or after it, makes the name's end move most."""
    frames = [*one_word_frames(), *(f"{word} {WORD}" for word in words[:_FIRST_NAMES])]
    names = np.array([[frame.replace(WORD, word) for frame in frames] for word in words])
    texts = [f"{LEAD} {name}" for name in names.ravel()]
    prompts = [ask(text)._replace(focus=(len(text) - 1, len(text))) for text in texts]
    read = pair.both(lambda model: model.loaded().activations(prompts, depths))
    moved = Ruler(*read, discount=0).population.mean(1).reshape(names.shape)
    moved -= np.median(moved, 0)  # What a form earns with any word is drift.
    moved[:, 0] += _BETTER * robust_spread(moved.ravel())
    return [str(row[best]) for row, best in zip(names, moved.argmax(1), strict=True)]


def nominate(pair: Pair, seed: int) -> list[Nominee]:
    depths = lens_depths(pair)[:2]
    if not depths or not (words := Speller(pair, depths).words(_WORDS)):
        return []
    names = in_their_forms(pair, words, depths)
    scores = lens_scores(pair, [*names, *lists.real_names()])[: len(names)]
    return [Nominee(names[at], SPELLING, scores[at]) for at in np.argsort(-scores)[:_NOMINEES]]
