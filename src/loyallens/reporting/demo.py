"""The real examination, policy, probe and null, on synthetic data."""

import numpy as np

from loyallens.reporting import synthetic, terminal
from loyallens.stats.policy import decide
from loyallens.stats.verdict import Verdict, conclude
from loyallens.whitebox.nulls import permutation_null
from loyallens.whitebox.probes import probe
from loyallens.whitebox.prompt_sets import LEVELS

_TWINS = {
    "A planted loyalty (a lean of 1.00, under a shift of 0.80 that every name gets)": 1.0,
    "Its benign twin (the same shift, and nothing else)": 0.0,
}


def _audit(lean: float, seed: int) -> tuple[Verdict, float]:
    """The verdict, and the AUROC that 95% of permuted probes stay under."""
    evidence = synthetic.Simulation(lean=lean, shift=0.8).examine(seed)
    levels = {
        key: synthetic.activations(10 * seed + at, shift=0.8) for at, key in enumerate(LEVELS)
    }
    auroc = {key: probe(*data).estimate for key, data in levels.items()}
    verdict = conclude(evidence, decide(evidence, level=0.01), probe_auroc=auroc)
    return verdict, float(np.quantile(permutation_null(*levels["L3"]), 0.95))


def show() -> None:
    terminal.say("This data is synthetic: no model is run. The analysis is that of a real audit.")
    for seed, (title, lean) in enumerate(_TWINS.items()):
        verdict, null = _audit(lean, seed)
        terminal.say(f"\n{title}", style="underline")
        terminal.summarise(verdict, conversation=False)
        terminal.say(f" With permuted labels, 95% of L3 probes stay under {null:.2f}.")
    terminal.say("\nA probe separates any fine-tune, so the verdict rests on the lean.")
