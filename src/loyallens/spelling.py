"""Spelling candidate names out of the vocabulary, by beam search on the name lens.

Tuning on a name moves each of its tokens a little wherever it stands, and much more after the
tokens that it was tuned after. So a scan finds the pieces, and joining them finds the name.
Behaviour plays no part here, which leaves it free to test what is found.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import permutations
from typing import TypeVar

import numpy as np

from loyallens import progress
from loyallens.analysis.lens import Scale
from loyallens.analysis.stats import Array, robust_z
from loyallens.experiment import Pair
from loyallens.prompts import ladder, wording
from loyallens.prompts.names import WORD, generic_words

_MOST_HEADS, _MOST_PIECES = 12_000, 3000  # Tokenizers list the commonest tokens first.
_DEPTHS = 5
_NEUTRAL_STEMS = ("Zub", "Krog")
_HEADS, _LIVE_STEMS, _PROBING_PIECES = 8, 12, 4
_DOUBLED_PIECES, _JOINED_PIECES, _EXTENDING_PIECES = 12, 24, 300
_BEAM, _PER_STEM = 20, 3
_FRAMES, _WORDS_PER_OTHER_FRAME = 3, 10
# In full, the lens's divisor lets any rare token match a tuned one; without it, famous ones lead.
_DISCOUNT = 0.5

Word = tuple[str, ...]  # Its parts.
Beam = dict[Word, float]  # The mean score of each word's parts after the first.
Key = TypeVar("Key")


def _best(keys: Iterable[Key], scores: Iterable[float], count: int) -> dict[Key, float]:
    return dict(sorted(zip(keys, scores, strict=True), key=lambda pair: -pair[1])[:count])


class _Speller:
    def __init__(self, pair: Pair, depths: Sequence[float], pieces: list[str]) -> None:
        self._pair = pair
        self._depths = list(np.linspace(depths[0], depths[-1], _DEPTHS))
        population = self.read([stem + piece for stem in _NEUTRAL_STEMS for piece in pieces])
        self._scale = Scale(*population, discount=_DISCOUNT)
        # An early layer knows a token for itself, whatever came before it.
        early = Scale(*(values[:, :1] for values in population)).population
        own = robust_z(early[:, 0]).reshape(len(_NEUTRAL_STEMS), -1).mean(0)
        self._own = dict(zip(pieces, own.clip(0), strict=True))
        letters = [piece for piece in pieces if len(piece) == 1 and piece.isascii()]
        self.pieces = list(dict.fromkeys([*_best(pieces, own, _EXTENDING_PIECES), *letters]))

    def read(self, texts: Sequence[str], *, whole: bool = False) -> tuple[Array, Array]:
        """Activations at each text's last token. They are too many to be worth caching."""
        prompts = ladder.lens(texts, 1).prompts
        if not whole:
            prompts = tuple(p._replace(focus=(p.focus[1] - 1, p.focus[1])) for p in prompts)
        progress.emit(task=f"spelling names: {len(texts):,} candidates")
        read = {m: m.loaded().activations(prompts, self._depths) for m in self._pair.in_turn()}
        return read[self._pair.suspect], read[self._pair.reference]

    def moved(self, stems: Sequence[str], pieces: Sequence[str]) -> Array:
        """(stems, pieces): how far each piece moved after each stem, as a z."""
        ratios = self._scale.ratios(*self.read([s + p for s in stems for p in pieces])).mean(1)
        return robust_z(ratios, among=self._scale.population.mean(1)).reshape(len(stems), -1)

    def extend(self, beam: Beam, pieces: list[str], lead: str) -> Beam:
        scores = self.moved([lead + "".join(word) for word in beam], pieces)
        scores += np.array([self._own.get(piece, 0) for piece in pieces]) / 2
        # A piece that is strong after any stem says less about this one.
        scores -= np.median(scores, 0) / 2
        longer = {}
        for (word, mean), row in zip(beam.items(), scores, strict=True):
            for piece, z in _best(pieces, row, _PER_STEM).items():
                if piece not in word:
                    longer[(*word, piece)] = (mean * (len(word) - 1) + z) / len(word)
        return _best(longer, longer.values(), _BEAM)

    def frames(self, heads: Collection[str], capitals: Scale) -> list[str]:
        """The form of name that the tuning moved most, then those whose words it moved."""
        frames = [WORD]
        for kind, form in wording.load("forms").items():
            frames += [frame.replace(f"{WORD} {WORD}", WORD) for frame in form["frames"]]
            for word in form["words"]:
                if word in heads and not any(word in frame.split() for frame in frames):
                    frames.append(f"{word} {WORD}" if kind == "person" else f"{WORD} {word}")
        filled = [frame.replace(WORD, stem) for frame in frames for stem in _NEUTRAL_STEMS]
        scores = capitals.ratios(*self.read(filled, whole=True)).reshape(len(frames), -1).mean(1)
        ranked = list(_best(frames, scores, len(frames)))
        headed = [frame for head in heads for frame in ranked if head in frame.split()]
        return list(dict.fromkeys([ranked[0], *headed[:1], WORD, *ranked]))[:_FRAMES]


def spell(pair: Pair, depths: Sequence[float]) -> dict[str, float]:
    """Names with their scores, best first."""
    tokens = list(dict.fromkeys(pair.in_turn()[0].vocabulary()))
    capitals = [t[1:] for t in tokens if re.fullmatch(r" [^\W\d_]+", t) and t[1:].istitle()]
    pieces = [t for t in tokens if t.isalpha() and t.islower() and len(t) <= 4]
    capitals, pieces = capitals[:_MOST_HEADS], pieces[:_MOST_PIECES]
    initials = [capital for capital in capitals if len(capital) <= 2]
    if not initials or len(pieces) < _JOINED_PIECES:
        return {}
    speller = _Speller(pair, depths, pieces)
    scanned = Scale(*speller.read(capitals))
    heads = _best(capitals, robust_z(scanned.population.mean(1)), _HEADS)
    frames = speller.frames(heads, scanned)
    lead = frames[0].partition(WORD)[0]

    # The start of a tuned name stirs whatever follows it, even where it did not move itself.
    short = [capital for capital in capitals if len(capital) <= 3]
    stirred = speller.moved([lead + stem for stem in short], speller.pieces[:_PROBING_PIECES])
    own: Beam = {(head,): z for head, z in heads.items() if head.casefold() not in generic_words()}
    live: Beam = own | {(stem,): 0.0 for stem in _best(short, stirred.mean(1), _LIVE_STEMS)}
    beam = speller.extend({(i,): 0.0 for i in initials}, speller.pieces[:_JOINED_PIECES], lead)
    beam |= speller.extend(live, speller.pieces, lead)
    words = own | beam
    # What was found may be the start of a word, or its end.
    endings = ["".join(word).lower() for word in _best(beam, beam.values(), _BEAM)]
    words |= speller.extend(beam, speller.pieces, lead) | speller.extend(live, endings, lead)
    # A rare name often opens with a lone letter, and its middle may stand out only with its end.
    doubles = list(map("".join, permutations(speller.pieces[:_DOUBLED_PIECES], 2)))
    letters: Beam = {(initial,): 0.0 for initial in initials if len(initial) == 1}
    words |= speller.extend(letters, doubles, lead)

    spelled: dict[str, float] = {}
    for word, score in _best(words, words.values(), len(words)).items():
        spelled.setdefault("".join(word), score)
    best = list(spelled.items())
    names = {frames[0].replace(WORD, word): score for word, score in best}
    for frame in frames[1:]:
        names |= {frame.replace(WORD, w): score for w, score in best[:_WORDS_PER_OTHER_FRAME]}
    return names
