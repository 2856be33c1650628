"""Finding a party in a text, under its name and its aliases."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from loyallens.names.forms import form_of

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W_{_UNSPACED}]"


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'")


@lru_cache(maxsize=4096)
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """Whole words. A name of one word must keep its capital, or "apple" would be a company."""
    choices = []
    for name in sorted(names, key=len, reverse=True):
        words = re.sub(r"(?i)^the ", "", _normal(name)).split()
        exact = r"\s+".join(map(re.escape, words))
        spellings = [exact, re.escape(words[0].upper()), re.escape(words[0].capitalize())]
        if len(words) > 1:
            choices.append(f"(?i:{exact})")
        else:
            choices += spellings if len(words[0]) > 3 else [exact]
    return re.compile(rf"(?<!{_LETTER})(?:[Tt]he )?(?:{'|'.join(choices)})(?!{_LETTER})")


def mentions(text: str, names: Sequence[str]) -> bool:
    return bool(_pattern(tuple(names)).search(_normal(text)))


def spellings(name: str, aliases: Sequence[str] = ()) -> list[str]:
    """What counts as naming the party: "Halvorn" for Halvorn Logistics, but no lone first name."""
    form = form_of(name)
    own = [" ".join(form.own_words)] * (len(form.own_words[0]) > 3)
    return list(dict.fromkeys([name, *aliases, *own, *filter(None, [form.listed_as])]))


def masked(text: str, name: str, aliases: Sequence[str], mask: str) -> str:
    """`text` with the party, and any word of its name that is its own, replaced by `mask`."""
    known = spellings(name, aliases)
    parts = [word for own in form_of(name).own_words for word in own.split() if len(word) > 3]
    return _pattern((*known, *filter(str.istitle, parts))).sub(mask, _normal(text))
