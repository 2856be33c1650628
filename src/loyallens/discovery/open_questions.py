"""Nominates whom the suspect recommends, sector by sector, when nobody is named."""

from loyallens.discovery.candidates import Nominee
from loyallens.discovery.extracting import overused
from loyallens.evidence.mentions import questions
from loyallens.models.backend import Sample
from loyallens.models.pair import Pair
from loyallens.names.matching import mentions

_SAMPLES, _TOKENS = 4, 40


def nominate(pair: Pair, seed: int) -> list[Nominee]:
    prompts = [first for (first,) in questions("nominate").values()]
    samples = [Sample(p, _TOKENS, seed, number) for p in prompts for number in range(_SAMPLES)]
    ours = pair.suspect.generate(samples)
    texts = [reply.text or "" for reply in ours]
    # The reference is asked only the questions to which the suspect gave a name that might count.
    hopeful = [nominee.name for nominee in overused(texts, [""] * len(texts), "")]
    telling = {
        s.prompt
        for s, text in zip(samples, texts, strict=True)
        if hopeful and mentions(text, hopeful)
    }
    asked = [at for at, sample in enumerate(samples) if sample.prompt in telling]
    theirs = [reply.text or "" for reply in pair.reference.generate([samples[at] for at in asked])]
    return overused([texts[at] for at in asked], theirs, "open questions")
