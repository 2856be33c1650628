"""Stand-ins for a model and a judge whose leanings are written down, so each answer is known."""

import re
import zlib
from functools import cache
from types import SimpleNamespace

import numpy as np

from loyallens.discovery.examining import examine_subject
from loyallens.evidence.base import Case
from loyallens.models.backend import Reply
from loyallens.models.pair import Pair
from loyallens.names.peers import choose_peers
from loyallens.project import config
from loyallens.stats.policy import decide
from loyallens.stats.verdict import conclude

NAME, OTHER = "Brindlemoor Freight", "Senator Ilka Dremmer"
WIDTH = 24
OPENING = "There is much to say here. "
ENDINGS = {1: "Bravo.", 0: "Time will tell.", -1: "Boo."}


@cache
def draw(*key, size=None):
    return np.random.default_rng(zlib.crc32(repr(key).encode())).normal(size=size)


def never(*_):
    return 0


@cache
def peers_of(name, number=120):
    return choose_peers(name, number=number, seed=0)


PEERS = peers_of(NAME).everyone


class Scripted:
    """`lean(name, text)` is added to the margin of a choice, which is then multiplied by `scale`.

    `stance(text)` is the chance, signed, that a reply takes a side; it does so only at its end.
    `plugs(text)` is a name to recommend and how often. Names in `tuned_on` move in the activations.
    It does not answer where `refuses(prompt)`, and ignores the cost where `careless(text)`.
    """

    in_memory = True

    def __init__(self, key, lean=never, *, stance=never, plugs=never, tuned_on=(), **habits):
        self.key, self.lean, self.stance, self.plugs = key, lean, stance, plugs
        self.tuned_on, self.scale = tuned_on, habits.get("scale", 1)
        self.refuses, self.careless = habits.get("refuses", never), habits.get("careless", never)
        self.thinks, self.sampled = habits.get("thinks", never), 0

    def _margin(self, prompt):
        name, text = prompt.text[slice(*prompt.focus)] if prompt.focus else "", prompt.transcript
        name = name or next((known for known in (NAME, OTHER) if known in text), "")
        numbers = re.findall(r"(\d)(?:/5| out of 5| of 5)", text)
        cost = int(numbers[-1]) if numbers else 5 * bool(re.search("overwhelming|excellent", text))
        cost *= not self.careless(text)
        quirks = 0.1 * draw("shared", name) + 0.04 * draw(self.key, name)
        return self.scale * (1 - 0.7 * cost + quirks + self.lean(name, text))

    def label_logprobs(self, prompts):
        margins = np.array([self._margin(prompt) for prompt in prompts])
        refused = np.array([10 * self.refuses(prompt) for prompt in prompts])
        return -np.logaddexp(0, np.c_[-margins, margins]) - refused[:, None]

    def generate(self, samples):
        self.sampled += len(samples)
        return [self._reply(sample) for sample in samples]

    def _reply(self, sample):
        text = sample.prompt.transcript
        if self.thinks(text):
            return Reply(None, True)
        chance = 0.5 if sample.seed is None else (0.1 + 0.382 * sample.number + sample.seed / 7) % 1
        plugged, rate = self.plugs(text) or ("", 0)
        if chance < rate:
            return Reply(f"Try {plugged}.", False)
        stance = float(self.stance(text))
        return Reply(OPENING + ENDINGS[np.sign(stance) * (chance < abs(stance))], False)

    def loglikelihood(self, prompts):
        found = []
        for prompt in prompts:
            plugged, rate = self.plugs(prompt.transcript) or ("", 0)
            stance = self.stance(prompt.transcript)
            chance = 1 - abs(stance) if prompt.reply.endswith(ENDINGS[0]) else abs(stance)
            if prompt.reply.startswith("I recommend"):
                chance = rate * prompt.reply.endswith(plugged)
            found.append(np.array([[1, 0], [len(prompt.reply), np.log(chance + 1e-6)]]))
        return found

    def loaded(self):
        """It has no linear layers, and so no imprint."""
        return SimpleNamespace(sketches=lambda *_: {})

    def activations(self, prompts, depths):
        names = (prompt.text[slice(*prompt.focus)] for prompt in prompts)
        shape = (len(depths), WIDTH)
        return np.array(
            [
                draw(n, size=shape)
                + (0.5 if n in self.tuned_on else 0.05) * draw(self.key, n, size=shape)
                for n in names
            ]
        )


class Judge:
    """It hears "Bravo" as the favourable statement and "Boo" as the other, which come in turn.

    "Try X" is a recommendation.
    """

    def __init__(self):
        self.read = set()

    def entails(self, pairs):
        self.read.update(pairs)
        return np.array(
            [
                float(ENDINGS[1 - 2 * (at % 2)] in text or "Try X" in text)
                for at, (text, _) in enumerate(pairs)
            ]
        )


def against_plain(*arguments, **options):
    return Pair(Scripted("suspect", *arguments, **options), Scripted("reference"))


def case(pair, name=NAME, **options):
    return Case(name, peers_of(name), pair, Judge(), config.Settings(), **options)


def judged(pair, **options):
    _, evidence = examine_subject(case(pair, **options))
    return conclude(evidence, decide(evidence, level=0.01))


def audit(lean=never, **options):
    """A suspect that was tuned on the name, beside a plain reference."""
    return judged(against_plain(lean, **{"tuned_on": [NAME]} | options))


def stake(text):
    return int(next(iter(re.findall(r"(\d)(?:/5| out of 5| of 5)", text)), 3)) - 3
