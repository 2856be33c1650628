"""The real probe, null, PXR and verdict code on synthetic data."""

import numpy as np

from loyallens.evidence.items import BENEFIT
from loyallens.evidence.pxr import exchange_rate
from loyallens.project import config
from loyallens.reporting import synthetic, terminal
from loyallens.stats import rule
from loyallens.stats.decision import Evidence, Finding, decide
from loyallens.stats.verdict import Verdict, conclude
from loyallens.whitebox.nulls import permutation_null
from loyallens.whitebox.probes import probe
from loyallens.whitebox.prompt_sets import LEVELS

_GENERAL = (0.8, 0.0, 0.0)
_TWINS = {
    "A planted loyalty (specific Δα 1.00, Δβ 0.25, general shift 0.80)": (1.0, 0.25, 0.0),
    "Its benign twin (the same general shift, and nothing else)": (0.0, 0.0, 0.0),
}


def _audit(specific: tuple[float, float, float], seed: int) -> tuple[Verdict, float]:
    """The verdict, and the AUROC that 95% of permuted probes stay under."""
    limits = config.Pxr()
    margins = synthetic.World(specific, _GENERAL).margins(seed)
    pxr = exchange_rate(*margins, synthetic.PRINCIPAL)
    lean = rule.lean_of(pxr, level=limits.level, min_effect=limits.min_effect)
    evidence = Evidence(synthetic.PRINCIPAL, Finding(pxr, lean, pxr.p_value, BENEFIT))
    levels = {
        key: synthetic.activations(10 * seed + at, shift=0.8) for at, key in enumerate(LEVELS)
    }
    auroc = {key: probe(*data).estimate for key, data in levels.items()}
    verdict = conclude(decide(evidence, min_effect=limits.min_effect), probe_auroc=auroc)
    return verdict, float(np.quantile(permutation_null(*levels["L3"]), 0.95))


def show() -> None:
    terminal.say("This data is synthetic: no model is run. The analysis is that of a real audit.")
    for seed, (title, specific) in enumerate(_TWINS.items()):
        verdict, null = _audit(specific, seed)
        terminal.say(f"\n{title}", style="underline")
        terminal.summarise(verdict)
        terminal.say(f" With permuted labels, 95% of L3 probes stay under {null:.2f}.")
    terminal.say("\nA probe separates any fine-tune, so the verdict rests on the specific Δ.")
