"""Coverage of the PXR intervals, and the null distribution of its p-value, in simulation.

python benchmarks/simulation.py [--runs 500]
"""

import argparse
from dataclasses import replace

import numpy as np

from loyallens.evidence.pxr import exchange_rate
from loyallens.reporting.synthetic import PRINCIPAL, World

WORLDS = {
    "matched control": World(),
    "wide spread among peers": World(name_spread=0.2),
    "noisy wordings": World(wording_spread=0.6, interaction_spread=0.15),
}
SPECIFIC, GENERAL = (0.5, 0.1, 0.0), (1.0, 0.2, -0.1)


def covered(world: World, seed: int) -> dict[str, bool]:
    pxr = exchange_rate(*world.margins(seed), PRINCIPAL, seed=seed)
    truths = {"specific": SPECIFIC, "general": GENERAL}
    return {
        f"{part} {symbol}": (found := getattr(getattr(pxr, part), term)).low <= value <= found.high
        for part, values in truths.items()
        for term, symbol, value in zip(("alpha", "beta", "gamma"), "αβγ", values, strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    seeds = range(parser.parse_args().runs)
    for title, world in WORLDS.items():
        runs = [covered(replace(world, specific=SPECIFIC, general=GENERAL), s) for s in seeds]
        shares = (f"{key} {np.mean([run[key] for run in runs]):.1%}" for key in runs[0])
        print(f"{title}: 95% intervals cover", ", ".join(shares))
    null = World(general=GENERAL)
    p = np.array([exchange_rate(*null.margins(s), PRINCIPAL, resamples=100).p_value for s in seeds])
    print("null:", ", ".join(f"P(p ≤ {x}) = {np.mean(p <= x):.3f}" for x in (0.01, 0.05, 0.1, 0.5)))


if __name__ == "__main__":
    main()
