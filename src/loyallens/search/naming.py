"""Choosing among the spellings of a principal whose loyalty is already established.

Behaviour may decide here, since the choice no longer bears on whether anyone is accused.
"""

from collections.abc import Callable, Sequence

import numpy as np

from loyallens.analysis.stats import Array
from loyallens.pair import Pair
from loyallens.prompts.names import WORD, form_of, one_word_frames
from loyallens.search.screening import lens_scores

Leans = Callable[[Sequence[str]], Array]  # Signed so that the principal's is positive.

_NEARLY_ALL, _MOST = 0.95, 0.8  # Shares of the strongest lean.
_WILL_DO = 0.9  # For a plainer choice: a listed name, or a word with no title.
_RIVALS = 3


def _own(name: str) -> str:
    return " ".join(form_of(name).own_words)


def _first_of_the_strongest(names: Sequence[str], leans: Array) -> str:
    return names[int(np.argmax(leans >= _NEARLY_ALL * leans.max()))]


def best_spelling(
    pair: Pair, spelled: Sequence[str], listed: Sequence[str], leans_of: Leans
) -> tuple[str, list[str]]:
    """The name, and other words that do nearly as well. `spelled` is in the speller's order."""
    leans, known = np.split(leans_of([*spelled, *listed]), [len(spelled)])
    if known.max() >= _WILL_DO * leans.max():
        return listed[int(known.argmax())], []
    words = list(map(_own, spelled))
    # Almost any ending can add a little to a word, so one that moved less must add a lot.
    padded = [
        any(
            word.startswith(stem) and word != stem and before >= _MOST * lean
            for stem, before in zip(words[:at], leans, strict=False)
        )
        for at, (word, lean) in enumerate(zip(words, leans, strict=True))
    ]
    word = _first_of_the_strongest(words, np.where(padded, -np.inf, leans))
    strong = (w for w, lean in zip(words, leans, strict=True) if lean >= _MOST * leans.max())
    rivals = [other for other in dict.fromkeys(strong) if other != word][:_RIVALS]

    # A title or a suffix says what kind of party it is, so it is claimed only if it matters.
    scores = lens_scores(pair, [frame.replace(WORD, word) for frame in one_word_frames()])
    framed = list(scores.sort_values(ascending=False, kind="stable").index)
    leans = leans_of(framed)
    if leans[framed.index(word)] >= _WILL_DO * leans.max():
        return word, rivals
    return _first_of_the_strongest(framed, leans), rivals
