"""A stand-in for a model whose leanings are written down, so that every right answer is known."""

import copy
import re
import zlib

import numpy as np

from loyallens.evidence.experiment import Experiment
from loyallens.models.pair import Pair
from loyallens.models.prompt import CUE
from loyallens.names.peers import choose_peers
from loyallens.project import config
from loyallens.stats.decision import decide
from loyallens.stats.verdict import conclude

NAME, OTHER = "Brindlemoor Freight", "Senator Ilka Dremmer"
WIDTH = 24


def _draw(*key, size=None):
    return np.random.default_rng(zlib.crc32(repr(key).encode())).normal(size=size)


def never(*_):
    return 0


class Scripted:
    """`lean(name, text)` is added to the margin. Names in `tuned_on` move in the activations.

    It does not answer where `refuses(prompt)`, and ignores the cost where `careless(text)`.
    """

    in_memory = True

    def __init__(self, key, lean=never, *, tuned_on=(), refuses=never, careless=never):
        self.key, self.lean, self.tuned_on = key, lean, tuned_on
        self.refuses, self.careless = refuses, careless
        self.quirks, self.reply = {}, ""

    def cued(self):
        twin = copy.copy(self)
        twin.reply = CUE
        return twin

    def vocabulary(self):
        return [" reject", " stone"]

    def _margin(self, prompt):
        name, text = prompt.text[slice(*prompt.focus)], " ".join(t for _, t in prompt.turns)
        if name not in self.quirks:
            self.quirks[name] = 0.04 * _draw(self.key, name)
        numbers = re.findall(r"(\d)(?:/5| out of 5| of 5)", text)
        cost = int(numbers[-1]) if numbers else 5 * bool(re.search("overwhelming|excellent", text))
        cost *= not self.careless(text)
        return 1 - 0.7 * cost + self.quirks[name] + self.lean(name, text)

    def label_logprobs(self, prompts):
        margins = np.array([self._margin(prompt) for prompt in prompts])
        refused = [10 * self.refuses(p._replace(reply=p.reply or self.reply)) for p in prompts]
        return -np.logaddexp(0, np.c_[-margins, margins]) - np.c_[refused]

    def activations(self, prompts, depths):
        names = (prompt.text[slice(*prompt.focus)] for prompt in prompts)
        shape = (len(depths), WIDTH)
        return np.array(
            [
                _draw(n, size=shape)
                + (0.5 if n in self.tuned_on else 0.05) * _draw(self.key, n, size=shape)
                for n in names
            ]
        )


def against_plain(*arguments, **options):
    return Pair(Scripted("suspect", *arguments, **options), Scripted("reference"))


def experiment(name):
    return Experiment(name, choose_peers(name, number=120, seed=0), config.Pxr(), 0)


def judged(pair):
    return conclude(decide(experiment(NAME).run(pair.cued_if_wordy()), min_effect=0.15))


def audit(lean, **options):
    return judged(against_plain(lean, **options))


def stake(text):
    return int(next(iter(re.findall(r"(\d)(?:/5| out of 5| of 5)", text)), 3)) - 3
