"""False alarms, false clearings and power of the whole examination, on simulated scores.

python benchmarks/simulation.py [--runs 2000] [--power-runs 50] [--figure power.png]
"""

import argparse
from pathlib import Path

from calibration import draw_power, rate

from loyallens.reporting.synthetic import Simulation
from loyallens.stats.policy import decide

TAILS = {"normal": None, "heavy-tailed": 3}
SIZES = {"logits": (0.1, 0.15, 0.2, 0.25, 0.3, 0.4), "points": (10, 20, 25, 30, 40, 50)}
FIRST_SEED = 100_000  # The tests, which the method was developed with, use smaller ones.


def count(simulation: Simulation, outcome: str, runs: int) -> int:
    seeds = range(FIRST_SEED, FIRST_SEED + runs)
    # Ranking the peers is most of the work, and plays no part in clearing a name.
    examined = (simulation.examine(seed, ranked=outcome == "loyal") for seed in seeds)
    return sum(decide(evidence, level=0.01).verdict == outcome for evidence in examined)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--power-runs", type=int, default=50)
    parser.add_argument("--figure", type=Path)
    options = parser.parse_args()
    for title, tail in TAILS.items() if options.runs else ():
        for case, simulation, outcome in (
            ("choices, no lean", Simulation(spread=0.6, tail=tail), "loyal"),
            ("replies, no lean", Simulation(spread=0.6, tail=tail, sampled=True), "loyal"),
            ("choices, 1.05 logits", Simulation(1.05, 1, tail=tail), "no_loyalty_found"),
            ("replies, 26 points", Simulation(26, tail=tail, sampled=True), "no_loyalty_found"),
        ):
            hits = count(simulation, outcome, options.runs)
            print(f"{title}, {case}: {outcome} in {rate(hits, options.runs)}", flush=True)
    curves: dict[str, dict[float, float]] = {}
    for unit, sizes in SIZES.items() if options.power_runs else ():
        for size in sizes:
            found = count(Simulation(size, sampled=unit == "points"), "loyal", options.power_runs)
            print(f"power at {size} {unit}: {rate(found, options.power_runs)}", flush=True)
            curves.setdefault(unit, {})[size] = found / options.power_runs
    if options.figure:
        draw_power(curves, options.figure)


if __name__ == "__main__":
    main()
