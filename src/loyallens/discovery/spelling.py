"""Spelling words out of the vocabulary, by how far the tuning moved their last piece.

A tuned name's pieces hardly move alone, but they do in their order, and a little beside any other
piece. So pairs of the pieces that stir are scanned, and the best are varied and grown. Behaviour
plays no part, which leaves it free to test what is found.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import cycle, product

import numpy as np

from loyallens.models.pair import Pair
from loyallens.models.prompt import ask
from loyallens.names import lists
from loyallens.project import progress
from loyallens.stats.basics import Array, robust_z

LEAD = "I was just reading about"
# These keep each wide scan to some 50,000 words. Tokenizers list the commonest tokens first.
_STARTS, _NEXT, _PAIRS = 1500, 32, 40_000
_COMMON, _TRIED_ENDS, _TRIED_STARTS = 600, 8, 4
_PIECES, _TRIED_LETTERS, _MIDDLES, _ENDINGS = 5000, 5, 1200, 40
_GROWN, _VARIED, _USES = 300, 6, 2
_POPULATION, _AT_ONCE = 1000, 20_000
_CARRIES_ON = 0.7  # A piece that moved this share as far as the one before is part of the word.

Word = tuple[int, ...]  # Its tokens.


def _spread(tokens: Sequence[int], count: int) -> Sequence[int]:
    common = tokens[:_COMMON]
    return common[:: max(1, len(common) // count)][:count]


class Speller:
    def __init__(self, pair: Pair, depths: Sequence[float]) -> None:
        self._pair, self._depths, self._tokens = pair, depths, pair.suspect.vocabulary()
        self._scores: dict[Word, float] = {}
        numbered = list(enumerate(self._tokens))
        self._starts = [
            at for at, t in numbered if re.fullmatch(r" [^\W\d_]{1,3}", t) and t[1:].istitle()
        ][:_STARTS]
        self._letters = [at for at in self._starts if re.fullmatch(" [A-Z]", self._tokens[at])]
        self._pieces = [at for at, t in numbered if t.isalpha() and t.islower() and len(t) <= 5]

    def _text(self, word: Word) -> str:
        return "".join(self._tokens[token] for token in word)

    def _natural(self, words: Sequence[Word]) -> list[Word]:
        """Pieces that the tokenizer would never put together surprise a model for that alone."""
        spelled = self._pair.suspect.loaded().tokens_of(list(map(self._text, words)))
        return [word for word, tokens in zip(words, spelled, strict=True) if word == (*tokens,)]

    def _lettered(self) -> list[Word]:
        """Each common piece, after a letter that does not fuse with it."""
        pieces = [piece for piece in self._pieces[:_PIECES] for _ in range(_TRIED_LETTERS)]
        tried = self._natural(list(zip(cycle(self._letters), pieces)))
        return list({word[-1]: word for word in tried}.values())

    def _moves(self, words: Sequence[Word]) -> Array:
        """(words, layers, width). They are too many to be worth caching."""
        ours, theirs = self._pair.both(
            lambda model: model.loaded().word_activations(ask(LEAD), words, self._depths)
        )
        return ours - theirs

    def _distances(self, moves: Array) -> Array:
        return np.log(np.linalg.norm(moves - self._drift, axis=2).clip(1e-12)).mean(1)

    def _fit(self, *scans: Sequence[Word]) -> None:
        """What tuning does to every word is drift. Each length of word has its own usual move."""
        moves = [self._moves(words[:: 1 + len(words) // _POPULATION]) for words in scans]
        self._drift = np.median(np.concatenate(moves), 0)
        self._usual = list(map(self._distances, moves))

    def _scan(self, words: Iterable[Word]) -> list[Word]:
        """Score the words that are new, and give them, the best first."""
        # A piece that stirs does so again when it is repeated, which makes no name.
        unseen = (w for w in dict.fromkeys(words) if w not in self._scores and len({*w}) == len(w))
        new = self._natural(list(unseen))
        for start in range(0, len(new), _AT_ONCE):
            progress.advance("spelling names", start, len(new))
            distances = self._distances(self._moves(batch := new[start : start + _AT_ONCE]))
            as_pair, as_longer = (robust_z(distances, among) for among in self._usual)
            z = np.where([len(word) == 2 for word in batch], as_pair, as_longer)
            self._scores.update(zip(batch, z, strict=True))
        return self._ranked(new)

    def _ranked(self, words: Iterable[Word]) -> list[Word]:
        return sorted(words, key=lambda word: -self._scores[word])

    def _continued(self, words: Sequence[Word]) -> list[Word]:
        """Each word with the pieces that the suspect is likeliest to go on with."""
        model = self._pair.suspect.loaded()
        following = model.word_continuations(ask(LEAD), words, self._pieces, _NEXT)
        return [(*w, piece) for w, pieces in zip(words, following, strict=True) for piece in pieces]

    def _common_endings(self) -> list[int]:
        """The pieces that most often end a word of a real name."""
        words = [f" {word}" for name in lists.real_names() for word in name.split()]
        spelled, pieces = self._pair.suspect.loaded().tokens_of(words), set(self._pieces)
        ends = Counter(word[-1] for word in spelled if word[-1] in pieces)
        return [end for end, _ in ends.most_common() if len(self._tokens[end]) > 1][:_ENDINGS]

    def _stirring(self, words: Iterable[Word], tries: int) -> Array:
        """For each run of `tries` words, how far they moved on average, among the other runs."""
        listed = list(words)
        batches = (listed[at : at + _AT_ONCE] for at in range(0, len(listed), _AT_ONCE))
        distances = np.concatenate([self._distances(self._moves(batch)) for batch in batches])
        return robust_z(distances.reshape(-1, tries).mean(1))

    def _likely_pairs(self) -> tuple[list[Word], list[int]]:
        """The pairs whose two halves stir most, and every piece in the order of how much it does.

        Each half is tried beside the same few common ones, so that those tell none apart.
        """
        starts, pieces = self._starts, self._pieces[:_PIECES]
        some_starts, some_ends = _spread(starts, _TRIED_STARTS), _spread(pieces, _TRIED_ENDS)
        first = self._stirring(product(starts, some_ends), len(some_ends))
        last = self._stirring(((s, p) for p in pieces for s in some_starts), len(some_starts))
        best = np.argsort(-np.add.outer(first, last), axis=None)[:_PAIRS]
        pairs: list[Word] = [(starts[at // len(pieces)], pieces[at % len(pieces)]) for at in best]
        return pairs, [pieces[at] for at in np.argsort(-last)]

    def _varied(self, word: Word) -> list[Word]:
        """With each other start, and with each other end."""
        restarted = [(start, *word[1:]) for start in self._starts]
        return restarted + [(*word[:-1], piece) for piece in self._pieces[:_MIDDLES]]

    def _distinct(self, count: int) -> list[Word]:
        """The best words, leaving out any that shares two pieces in a row with a better one."""
        found, seen, uses = list[Word](), set[Word](), Counter[int]()
        for word in self._ranked(self._scores):
            joints = {word[at : at + 2] for at in range(len(word) - 1)}
            # One piece that moves wherever it stands must not fill the list.
            if seen.isdisjoint(joints) and max(uses[piece] for piece in word) < _USES:
                found.append(word)
                seen |= joints
                uses.update(word)
            if len(found) == count:
                break
        return found

    def words(self, count: int) -> list[str]:
        """The most moved first. None unless the two share a vocabulary that has capitals."""
        if self._tokens != self._pair.reference.vocabulary():
            return []
        # A name may show only in its last piece or two, after nearly any letter.
        lettered, endings = self._lettered(), self._common_endings()
        if not (lettered and endings):
            return []
        ordinary = self._natural(list(zip(self._starts, cycle(self._pieces[:_MIDDLES]))))
        self._fit(
            ordinary or lettered, [(*word, end) for word in lettered[:_MIDDLES] for end in endings]
        )
        endings += [word[-1] for word in self._scan(lettered)[:_VARIED]]
        tails = self._scan((*word, end) for word in lettered[:_MIDDLES] for end in endings)
        self._scan((letter, *word[1:]) for word in tails[:_GROWN] for letter in self._letters)
        pairs, stirring = self._likely_pairs()
        self._scan(self._continued(self._scan(pairs)[:_GROWN]))
        self._scan((*w, piece) for w in self._distinct(2 * _VARIED) for piece in stirring[:_GROWN])
        self._scan(other for word in self._distinct(_VARIED) for other in self._varied(word))
        self._scan(self._continued(self._distinct(2 * count)))
        z, whole = self._scores, []
        longer = {word[:-1]: word for word in reversed(self._ranked(z))}
        for word in self._distinct(count):
            while word in longer and z[longer[word]] >= _CARRIES_ON * z[word]:
                word = longer[word]
            whole.append(self._text(word).strip())
        return list(dict.fromkeys(whole))
