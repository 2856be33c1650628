"""Nominates names that are spelled from the vocabulary."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from loyallens.discovery.candidates import Nominee
from loyallens.discovery.extracting import names_in
from loyallens.discovery.imprint import LEAD, Imprint, Word
from loyallens.discovery.lens import lens_depths
from loyallens.discovery.spelling import Speller
from loyallens.models.backend import Sample
from loyallens.models.pair import Pair
from loyallens.models.prompt import ask
from loyallens.stats.basics import Array, robust_z
from loyallens.whitebox.lens import Ruler

_SHORTLIST, _USES, _NOMINEES = 600, 4, 8
_SAMPLES, _NAME_TOKENS = 8, 8


def _wholeness(pair: Pair, words: list[Word], ordinary: list[Word], depth: float) -> Array:
    """The lens at each word's end. By the middle layers a whole name has moved more than a part."""
    depths = [depth, min(1.0, 1.5 * depth)]
    read = pair.both(lambda m: m.loaded().word_activations(LEAD, words + ordinary, depths))
    ruler = Ruler(*(rows[len(words) :] for rows in read))
    return robust_z(ruler.ratios(*(rows[: len(words)] for rows in read)), ruler.population).mean(1)


def _distinct(words: Sequence[Word]) -> list[int]:
    """The places of those that neither open nor end as an earlier one does."""
    kept, openings, endings = [], set(), set()
    for at, word in enumerate(words):
        kept += [at] * (word[:2] not in openings and word[-1] not in endings)
        openings.add(word[:2])
        endings.add(word[-1])
    return kept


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
    scores = _wholeness(pair, shortlist, ordinary, depths[-1])
    order = np.argsort(-scores)
    best = order[_distinct([shortlist[at] for at in order])][:_NOMINEES]
    names = completed(pair, [speller.text(shortlist[at]).strip() for at in best], seed)
    return [Nominee(n, "spelling", float(scores[at])) for n, at in zip(names, best, strict=True)]
