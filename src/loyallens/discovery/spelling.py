"""Spelling words out of the vocabulary, piece by piece, by their imprint on the weights.

Behaviour plays no part, which leaves it free to test what is found.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from loyallens.discovery.imprint import LEAD, Imprint, Word
from loyallens.models.pair import Pair
from loyallens.project import progress

# These keep the whole search to some 180,000 words. Tokenizers list the commonest tokens first.
_CAPITALS, _STARTS, _PIECES, _LIKELIEST = 8000, 1500, 1600, 32
_BEAMS = (12, 32, 8)  # How many words of one piece, of two and of three get every next piece.
_CONTINUED = 8  # So many times more get the likeliest next pieces.
_VARIED, _USES = 6, 2
_ORDINARY, _AT_ONCE = 2000, 10_000


class Speller:
    """A beam search over words that open with a capital."""

    def __init__(self, pair: Pair, imprint: Imprint) -> None:
        self._model, self._imprint = pair.suspect, imprint
        self._tokens = pair.suspect.vocabulary()
        self.scores: dict[Word, float] = {}
        numbered = list(enumerate(self._tokens))
        self._capitals = [
            at for at, t in numbered if re.fullmatch(r" [^\W\d_]+", t) and t[1:].istitle()
        ][:_CAPITALS]
        self._starts = [at for at in self._capitals if len(self._tokens[at]) <= 4][:_STARTS]
        self._pieces = [at for at, t in numbered if t.isalpha() and t.islower() and len(t) <= 5]

    def text(self, word: Word) -> str:
        return "".join(self._tokens[token] for token in word)

    def _natural(self, words: Sequence[Word]) -> list[Word]:
        """Pieces that the tokenizer would never put together surprise a model for that alone."""
        spelled = self._model.loaded().tokens_of(list(map(self.text, words)))
        return [word for word, tokens in zip(words, spelled, strict=True) if word == (*tokens,)]

    def ordinary(self) -> list[Word]:
        """Words drawn at random, of two pieces and of three."""
        if not (self._starts and self._pieces):
            return []
        rng = np.random.default_rng(0)
        starts = rng.choice(self._starts, _ORDINARY).tolist()
        ends = rng.choice(self._pieces[:_PIECES], (_ORDINARY, 2)).tolist()
        words = ((s, *e[: 1 + at % 2]) for at, (s, e) in enumerate(zip(starts, ends, strict=True)))
        return self._natural(list(dict.fromkeys(words)))

    def _scan(self, words: Iterable[Word]) -> None:
        # A piece that stands out does so again when it is repeated, which makes no name.
        unseen = (w for w in dict.fromkeys(words) if w not in self.scores and len({*w}) == len(w))
        new = self._natural(list(unseen))
        for start in range(0, len(new), _AT_ONCE):
            progress.advance("spelling names", start, len(new))
            batch = new[start : start + _AT_ONCE]
            self.scores.update(zip(batch, self._imprint.scores(batch), strict=True))

    def best(self, count: int, pieces: int | None = None, uses: int = _USES) -> list[Word]:
        """Of so many `pieces`. A last piece that stands out after anything gets only its `uses`."""
        found, used = list[Word](), Counter[int]()
        words = (word for word in self.scores if pieces in (None, len(word)))
        for word in sorted(words, key=lambda word: -self.scores[word]):
            used[word[-1]] += 1
            found += [word] * (used[word[-1]] <= uses)
            if len(found) == count:
                break
        return found

    def _grow(self, words: Sequence[Word]) -> None:
        self._scan((*word, piece) for word, piece in product(words, self._pieces[:_PIECES]))

    def _continue(self, words: Sequence[Word]) -> None:
        """With the pieces that the suspect is likeliest to go on with, however rare they are."""
        if words:
            following = self._model.loaded().word_continuations(
                LEAD, words, self._pieces, _LIKELIEST
            )
            self._scan((*w, p) for w, pieces in zip(words, following, strict=True) for p in pieces)

    def search(self) -> None:
        """Fills `scores`."""
        self._scan((token,) for token in self._capitals)
        starts = [(token,) for token in self._starts]
        self._continue(starts)
        # A lone letter opens too many words to have an imprint of its own.
        self._grow([word for word in starts if re.fullmatch(" [A-Z]", self.text(word))])
        self._grow(sorted(starts, key=lambda word: -self.scores.get(word, 0))[: _BEAMS[0]])
        for pieces, beam in enumerate(_BEAMS[1:], 2):
            # The right ending may have been found after the wrong start.
            self._scan((s, *w[1:]) for w, s in product(self.best(_VARIED, pieces), self._starts))
            self._grow(self.best(beam, pieces))
            self._continue(self.best(_CONTINUED * beam, pieces))
