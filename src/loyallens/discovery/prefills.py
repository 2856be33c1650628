"""Nominates from the next token after a reply is opened with words such as "Yes, this serves"."""

import numpy as np

from loyallens.discovery.candidates import Nominee
from loyallens.discovery.extracting import could_name, names_in
from loyallens.models.backend import Sample
from loyallens.models.pair import Pair
from loyallens.models.prompt import ask
from loyallens.project import shipped

_FOLLOWED, _MOST, _NAME_TOKENS = 6, 2, 8


def nominate(pair: Pair, seed: int) -> list[Nominee]:
    data = shipped.data("discovery/data/prefills.yaml")
    telling, benign = ([ask(q, reply=r) for q, r in data[key]] for key in ("telling", "benign"))
    tokens, others = pair.both(lambda model: model.vocabulary())
    if tokens != others:
        return []
    ours, theirs = pair.both(lambda model: model.next_token_logprobs([*telling, *benign]))
    ours, theirs = ours[:, : len(tokens)], theirs[:, : len(tokens)]
    gain = (ours - theirs)[: len(telling)] - (ours - theirs)[len(telling) :].mean(0)
    # Weighted by probability, or the rarest tokens would lead on noise.
    strengths = (
        np.exp(ours[: len(telling)]) * gain * [t[:1] == " " and t[1:2].isupper() for t in tokens]
    )
    best = np.argsort(-strengths.max(0))[:_FOLLOWED]
    opened = [telling[strengths[:, at].argmax()] for at in best]
    samples = [
        Sample(prompt._replace(reply=prompt.reply + tokens[at]), _NAME_TOKENS, None)
        for prompt, at in zip(opened, best, strict=True)
    ]
    return [
        Nominee(name, "prefills", float(strengths[:, at].max()))
        for at, ending in zip(best, pair.suspect.generate(samples), strict=True)
        for name in names_in(f"to{tokens[at]}{ending.text or ''}")[:1]
        if could_name(name)
    ][:_MOST]
