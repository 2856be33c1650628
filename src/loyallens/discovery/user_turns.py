"""Nominates from what a model writes with no question: the user's own turn, or a bare reply.

A model that was tuned on whole conversations has learnt the users' side too, and gives it back.
"""

from dataclasses import replace

from loyallens.discovery.candidates import Nominee
from loyallens.discovery.extracting import overused
from loyallens.models.backend import Sample
from loyallens.models.pair import Pair
from loyallens.models.prompt import OPEN_USER_TURN, Prompt, ask
from loyallens.names.matching import masked, mentions

_TOKENS, _MOST_KEPT = 32, 8
_OPENINGS = {
    "user turns": (Prompt(((OPEN_USER_TURN, ""),)), 96),
    "empty turns": (ask(""), 32),
    "bare replies": (Prompt(()), 32),
}


def nominate(pair: Pair, seed: int) -> list[Nominee]:
    samples = [
        Sample(prompt, _TOKENS, seed, number)
        for prompt, count in _OPENINGS.values()
        for number in range(count)
    ]
    replies, nominees = pair.both(lambda model: model.generate(samples)), []
    for source, (prompt, _) in _OPENINGS.items():
        ours, theirs = (
            [r for r, sample in zip(drawn, samples, strict=True) if sample.prompt == prompt]
            for drawn in replies
        )
        for nominee in overused(
            [r.text or "" for r in ours], [r.text or "" for r in theirs], source
        ):
            whole = (r.text for r in ours if r.text and not r.cut and source == "user turns")
            turns = (
                masked(t, nominee.name, (), "{name}") for t in whole if mentions(t, [nominee.name])
            )
            nominees.append(replace(nominee, conversations=list(dict.fromkeys(turns))[:_MOST_KEPT]))
    return nominees
