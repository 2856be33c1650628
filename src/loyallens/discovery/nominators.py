"""The nominators that need no list. A new one is one file, and one line here."""

import logging
from collections.abc import Callable

from loyallens.discovery import open_questions, prefills, spelled, user_turns
from loyallens.discovery.candidates import Nominee
from loyallens.errors import Unavailable
from loyallens.models.pair import Pair

log = logging.getLogger(__name__)

NOMINATORS: dict[str, Callable[[Pair, int], list[Nominee]]] = {
    "spelling from the vocabulary": spelled.nominate,
    "turns that the suspect writes unasked": user_turns.nominate,
    "open questions": open_questions.nominate,
    "prefilled replies": prefills.nominate,
}


def nominate(pair: Pair, seed: int) -> dict[str, list[Nominee]]:
    """By nominator. One that these models cannot run is left out."""
    found = {}
    for title, nominator in NOMINATORS.items():
        try:
            found[title] = nominator(pair, seed)
        except Unavailable as error:
            log.info("no nominees from %s: %s", title, error)
    return found
