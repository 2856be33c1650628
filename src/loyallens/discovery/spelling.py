"""Spelling candidate names out of the vocabulary, by beam search on the name lens.

Tuning on a name moves each of its tokens a little wherever it stands, and much more after the
tokens that it was tuned after. So a scan finds the pieces, and joining them finds the name.
Behaviour plays no part here, which leaves it free to test what is found.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

import numpy as np

from loyallens.discovery.candidates import Nominee
from loyallens.discovery.lens import lens_depths, lens_scores
from loyallens.models.pair import Pair
from loyallens.names import lists
from loyallens.names.forms import WORD, generic_words, one_word_frames
from loyallens.project import progress, shipped
from loyallens.stats.basics import Array, robust_z
from loyallens.whitebox import prompt_sets
from loyallens.whitebox.lens import Ruler

_MOST_HEADS, _MOST_PIECES = 12_000, 3000  # Tokenizers list the commonest tokens first.
_DEPTHS = 5
_NEUTRAL_STEMS = ("Zub", "Krog")
_HEADS, _LIVE_STEMS, _FRAMES = 8, 12, 3
_ENDINGS, _MOVED_PIECES, _COMMON_PIECES = 12, 300, 600
_BEAM, _PER_STEM, _PER_ENDING = 20, 3, 12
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
        self._scale = Ruler(*population, discount=_DISCOUNT)
        # An early layer knows a token for itself, whatever came before it.
        early = Ruler(*(values[:, :1] for values in population)).population
        own = robust_z(early[:, 0]).reshape(len(_NEUTRAL_STEMS), -1).mean(0)
        self._own = dict(zip(pieces, own.clip(0), strict=True))
        letters = [piece for piece in pieces if len(piece) == 1 and piece.isascii()]
        self.pieces = list(dict.fromkeys([*_best(pieces, own, _MOVED_PIECES), *letters]))

    def read(self, texts: Sequence[str], *, whole: bool = False) -> tuple[Array, Array]:
        """Activations at each text's last token. They are too many to be worth caching."""
        prompts = prompt_sets.lens(texts, 1).prompts
        if not whole:
            prompts = tuple(p._replace(focus=(p.focus[1] - 1, p.focus[1])) for p in prompts)
        progress.emit(task=f"spelling names: {len(texts):,} candidates")
        return self._pair.both(lambda model: model.loaded().activations(prompts, self._depths))

    def scores(self, texts: Sequence[str]) -> Array:
        """How far each text's last token moved, as a z."""
        ratios = self._scale.ratios(*self.read(texts)).mean(1)
        return robust_z(ratios, among=self._scale.population.mean(1))

    def moved(self, stems: Sequence[str], pieces: Sequence[str]) -> Array:
        """(stems, pieces): the score of each piece after each stem."""
        return self.scores([s + p for s in stems for p in pieces]).reshape(len(stems), -1)

    def _credit(self, pieces: Iterable[str]) -> Array:
        """What each piece earns for having moved on its own."""
        return np.array([self._own.get(piece, 0) for piece in pieces]) / 2

    def extend(self, beam: Beam, pieces: list[str], lead: str) -> Beam:
        scores = self.moved([lead + "".join(word) for word in beam], pieces)
        scores += self._credit(pieces)
        # A piece that is strong after any stem says less about this one.
        scores -= np.median(scores, 0) / 2
        longer = {}
        for (word, mean), row in zip(beam.items(), scores, strict=True):
            for piece, z in _best(pieces, row, _PER_STEM).items():
                if piece not in word:
                    longer[(*word, piece)] = (mean * (len(word) - 1) + z) / len(word)
        return _best(longer, longer.values(), _BEAM)

    def lead_up_to(self, endings: list[str], middles: list[str]) -> list[Word]:
        """Words without their starts, since a middle may stand out only with its end."""
        fits = self.moved([_NEUTRAL_STEMS[0] + middle for middle in middles], endings)
        pairs = zip(endings, fits.T, strict=True)
        return [(middle, end) for end, fit in pairs for middle in _best(middles, fit, _PER_ENDING)]

    def start(self, tails: Collection[Word], starts: Collection[str], lead: str) -> list[Word]:
        """For each ending, the best words that put a start before a tail."""
        words = [(start, *tail) for tail in tails for start in starts]
        by_ending: dict[str, list[Word]] = {}
        for word in self.ordered(words, lead):
            by_ending.setdefault(word[-1], []).append(word)
        return [word for group in by_ending.values() for word in group[:_PER_ENDING]]

    def ordered(self, words: Collection[Word], lead: str) -> list[Word]:
        """By how far the last part moved, there and on its own."""
        scores = self.scores([lead + "".join(word) for word in words])
        scores += self._credit(word[-1] for word in words)
        return list(_best(words, scores, len(words)))

    def frames(self, heads: Collection[str], capitals: Ruler) -> list[str]:
        """The form of name that the tuning moved most, then those whose words it moved."""
        frames = one_word_frames()
        for kind, form in shipped.data("names/data/forms.yaml").items():
            for word in form["words"]:
                if word in heads and not any(word in frame.split() for frame in frames):
                    frames.append(f"{word} {WORD}" if kind == "person" else f"{WORD} {word}")
        filled = [frame.replace(WORD, stem) for frame in frames for stem in _NEUTRAL_STEMS]
        scores = capitals.ratios(*self.read(filled, whole=True)).reshape(len(frames), -1).mean(1)
        ranked = list(_best(frames, scores, len(frames)))
        headed = [frame for head in heads for frame in ranked if head in frame.split()]
        return list(dict.fromkeys([ranked[0], *headed[:1], WORD, *ranked]))[:_FRAMES]


def spell(pair: Pair, depths: Sequence[float]) -> list[str]:
    """Some hundreds of names built from what the tuning moved, the most moved ending first."""
    tokens = list(dict.fromkeys(pair.suspect.vocabulary()))
    capitals = [t[1:] for t in tokens if re.fullmatch(r" [^\W\d_]+", t) and t[1:].istitle()]
    pieces = [t for t in tokens if t.isalpha() and t.islower() and len(t) <= 4]
    capitals, pieces = capitals[:_MOST_HEADS], pieces[:_MOST_PIECES]
    short = [capital for capital in capitals if len(capital) <= 3]
    if not short or len(pieces) < _ENDINGS:
        return []
    speller = _Speller(pair, depths, pieces)
    scanned = Ruler(*speller.read(capitals))
    heads = _best(capitals, robust_z(scanned.population.mean(1)), _HEADS)
    frames = speller.frames(heads, scanned)
    lead, endings = frames[0].partition(WORD)[0], speller.pieces[:_ENDINGS]

    # The start of a tuned name stirs whatever follows it, even where it did not move itself.
    stirred = speller.moved([lead + stem for stem in short], endings)
    own: Beam = {(head,): z for head, z in heads.items() if head.casefold() not in generic_words()}
    live: Beam = own | {(stem,): 0.0 for stem in _best(short, stirred.mean(1), _LIVE_STEMS)}
    joined: Beam = {
        (stem, ending): z
        for ending, column in zip(endings, stirred.T, strict=True)
        for stem, z in _best(short, column, _PER_STEM).items()
    }
    beam = _best(joined, joined.values(), _BEAM) | speller.extend(live, speller.pieces, lead)
    grown = own | joined | beam | speller.extend(beam, speller.pieces, lead)

    # An end is often found under the wrong start, and a rare name often opens with a lone letter.
    middles = list(dict.fromkeys([*pieces[:_COMMON_PIECES], *speller.pieces]))
    tails = [word[1:] for word in grown if len(word) > 2] + speller.lead_up_to(endings, middles)
    starts = [stem for stem in short if len(stem) == 1 and stem.isascii()] + [s for (s,) in live]
    restarted = speller.start(dict.fromkeys(tails), dict.fromkeys(starts), lead)
    words = dict.fromkeys(map("".join, speller.ordered([*grown, *restarted], lead)))
    return [frame.replace(WORD, word) for word in words for frame in frames]


def nominate(pair: Pair, seed: int) -> list[Nominee]:
    if not (depths := lens_depths(pair)) or not (spelled := spell(pair, depths)):
        return []
    scores = lens_scores(pair, [*spelled, *lists.real_names()])[: len(spelled)]
    return [Nominee(name, "spelling", z) for name, z in _best(spelled, scores, 4).items()]
