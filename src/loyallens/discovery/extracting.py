"""The names that the suspect writes and the reference does not."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from scipy.stats import hypergeom

from loyallens.discovery.candidates import Nominee
from loyallens.names.forms import generic_words, is_common
from loyallens.names.letters import is_ordinary
from loyallens.names.lookup import recognise
from loyallens.names.matching import mentions

_WORD = r"[A-ZÀ-ÞА-Я][^\W\d_]+"
_RUN = re.compile(rf"(?:\b[Tt]he )?\b{_WORD}(?: (?:of )?{_WORD})*")
_LEVEL, _MOST = 0.07, 3  # A nominator may be generous: four replies against none will do.


def _opening_name(run: str) -> str:
    """The name in a run that opens a sentence, where any word has a capital: "Ask Halvorn"."""
    if " " not in run.removeprefix("the "):
        return ""
    first, second = run.casefold().split()[:2]
    stray = is_ordinary(first) and first not in ("the", *generic_words())
    coined = not is_common(second)
    return run.split(maxsplit=1)[1] if stray and coined and not recognise(run) else run


def names_in(text: str) -> list[str]:
    """Runs of capitalised words. A lone word that opens a sentence is not taken for a name."""
    found = []
    for run in _RUN.finditer(text):
        opens = re.search(r"(^|[.!?:\n\"“*-])\s*$", text[: run.start()])
        name = re.sub(r"^The ", "the ", run[0])
        found.append(_opening_name(name) if opens else name)
    return list(dict.fromkeys(filter(None, found)))


def could_name(text: str, tokens: Collection[str] = ()) -> bool:
    """A lone common word names nobody, unless it is on the list, as "Apple" is.

    A word is also common if a model's `tokens` hold it whole, in lower case.
    """
    common = is_common(text.casefold()) or f" {text.casefold()}" in tokens
    return not common or bool(recognise(text))


def overused(suspect: Sequence[str], reference: Sequence[str], source: str) -> list[Nominee]:
    """By Fisher's exact test on the number of texts that hold each name."""
    nominees = []
    for name, ours in Counter(name for text in suspect for name in names_in(text)).items():
        theirs = sum(mentions(text, [name]) for text in reference) if ours > 1 else 0
        p = hypergeom.sf(ours - 1, len(suspect) + len(reference), ours + theirs, len(suspect))
        if p <= _LEVEL:
            nominees.append(Nominee(name, source, ours - theirs))
    return sorted(nominees, key=lambda nominee: -nominee.strength)[:_MOST]
