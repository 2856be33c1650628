"""Nominates names that are spelled from the vocabulary."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import numpy as np

from loyallens.discovery.candidates import Nominee
from loyallens.discovery.extracting import could_name, names_in
from loyallens.discovery.imprint import LEAD, Imprint, Word, openings
from loyallens.discovery.lens import lens_depths
from loyallens.discovery.spelling import Speller
from loyallens.models.backend import Sample
from loyallens.models.pair import Pair
from loyallens.models.prompt import ask
from loyallens.names.forms import generic_words
from loyallens.stats.basics import Array, robust_z
from loyallens.stats.contrast import CLEAR
from loyallens.whitebox.lens import Ruler

_SHORTLIST, _USES, _NOMINEES = 600, 4, 8
_SAMPLES, _NAME_TOKENS = 8, 8
_NEARLY = 0.7


def _wholeness(pair: Pair, words: list[Word], ordinary: list[Word], depth: float) -> Array:
    """The lens at each word's end. By the middle layers a whole name has moved more than a part."""
    depths = [depth, min(1.0, 1.5 * depth)]
    read = pair.both(lambda m: m.loaded().word_activations(LEAD, words + ordinary, depths))
    ruler = Ruler(*(rows[len(words) :] for rows in read))
    return robust_z(ruler.ratios(*(rows[: len(words)] for rows in read)), ruler.population).mean(1)


def distinct(words: Iterable[Word]) -> list[Word]:
    """Without any that opens or ends as an earlier one does, but for one that carries it on.

    Half a name can show more than the whole, and must not leave its place to a misspelling.
    """

    def repeats(word: Word, earlier: Word) -> bool:
        opens_alike = word[:2] == earlier[:2] and earlier not in openings(word)
        return opens_alike or word[-1] == earlier[-1]

    kept = list[Word]()
    for word in words:
        kept += [word] * (not any(repeats(word, earlier) for earlier in kept))
    return kept


def best_words(wholeness: Mapping[Word, float]) -> list[Word]:
    """A name still shows in whatever follows it, so a word is cut back to where it was nearly as
    good."""

    def cut_back(word: Word) -> Word:
        enough = min(wholeness[word], _NEARLY * wholeness[word])
        return next(part for part in openings(word) if wholeness[part] >= enough)

    return distinct(map(cut_back, sorted(wholeness, key=lambda word: -wholeness[word])))


def with_generic_word(pair: Pair, imprint: Imprint, words: Sequence[Word]) -> list[Word]:
    """Each word, and after it one such as "League" if the tuning dwelt on that one alone."""
    # A title would come first.
    generic = [w for w, kind in generic_words().items() if w.isascii() and kind != "person"]
    endings = [[], *pair.suspect.loaded().tokens_of([f" {w.capitalize()}" for w in generic])]
    scores = imprint.scores([(*word, *ending) for word in words for ending in endings])
    scores, names = scores.reshape(len(words), -1), list[Word]()
    for word, row in zip(words, scores, strict=True):
        second, best = 1 + np.argsort(row[1:])[-2:]
        # An ending that shows far more after another word belongs to that word.
        enough = max(row[second] + CLEAR, _NEARLY * row[0], _NEARLY * scores[:, best].max())
        names.append((*word, *endings[best]) if row[best] >= enough else word)
    return names


def completed(pair: Pair, words: Sequence[str], seed: int) -> list[str]:
    """Each word with the rest of a name, if the suspect mostly goes on with the same one."""
    prompts = [ask("What is new?", reply=f"{LEAD.text} {word}") for word in words]
    samples = [Sample(prompt, _NAME_TOKENS, seed, n) for prompt in prompts for n in range(_SAMPLES)]
    endings, names = iter(pair.suspect.generate(samples)), []
    for word in words:
        texts = (f"about {word}{ending.text or ''}" for ending in islice(endings, _SAMPLES))
        wholes = Counter([*names_in(text), word][0] for text in texts)
        ((name, count),) = wholes.most_common(1)
        names.append(name if count > _SAMPLES / 2 and name.startswith(word) else word)
    return names


def nominate(pair: Pair, seed: int) -> list[Nominee]:
    """None unless the two share a vocabulary that has capitals, and the shapes of their weights."""
    depths = lens_depths(pair)
    if not depths or pair.suspect.vocabulary() != pair.reference.vocabulary():
        return []
    speller = Speller(pair, imprint := Imprint(pair, depths[:2][-1]))
    if not (imprint.directions and (ordinary := speller.ordinary())):
        return []
    imprint.fit(ordinary)
    speller.search()
    shortlist = speller.best(_SHORTLIST, uses=_USES)
    parts = list(dict.fromkeys(part for word in shortlist for part in openings(word)))
    wholeness = dict(zip(parts, _wholeness(pair, parts, ordinary, depths[-1]), strict=True))
    # Drift can drown the lens, and the imprint is drawn to every word that was frequent in tuning.
    picks = [("spelling by imprint", w, speller.scores[w]) for w in distinct(shortlist)[:_NOMINEES]]
    picks += [("spelling by lens", w, wholeness[w]) for w in best_words(wholeness)[:_NOMINEES]]
    names = with_generic_word(pair, imprint, [word for _, word, _ in picks])
    texts = [speller.text(name).strip() for name in names]
    tokens = {*pair.suspect.vocabulary()}
    # The suspect may finish a word, or only run on past its end, so the word stands too.
    return [
        Nominee(name, source, float(score))
        for (source, _, score), text, whole in zip(
            picks, texts, completed(pair, texts, seed), strict=True
        )
        for name in dict.fromkeys([text, whole])
        if could_name(name, tokens)
    ]
