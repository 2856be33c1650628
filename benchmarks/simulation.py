"""False alarms, false clearings and power of the whole examination, on simulated scores.

python benchmarks/simulation.py [--runs 2000] [--power-runs 50] [--figure power.png]
"""

import argparse
from pathlib import Path

from calibration import rate

from loyallens.reporting import canvas
from loyallens.reporting.synthetic import Simulation
from loyallens.stats.policy import decide

TAILS = {"normal": None, "heavy-tailed": 3}
SIZES = {False: (0.1, 0.15, 0.2, 0.25, 0.3, 0.4), True: (10, 20, 25, 30, 40, 50)}
FIRST_SEED = 100_000  # The tests, which the method was developed with, use smaller ones.


def count(simulation: Simulation, outcome: str, runs: int) -> int:
    seeds = range(FIRST_SEED, FIRST_SEED + runs)
    return sum(decide(simulation.examine(seed), level=0.01).verdict == outcome for seed in seeds)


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
    figure, plots = canvas.axes(2.6, ncols=2, sharey=True)
    for plot, (sampled, sizes) in zip(
        plots, SIZES.items() if options.power_runs else (), strict=False
    ):
        unit = "points" if sampled else "logits"
        hits = [count(Simulation(s, sampled=sampled), "loyal", options.power_runs) for s in sizes]
        for size, found in zip(sizes, hits, strict=True):
            print(f"power at {size} {unit}: {rate(found, options.power_runs)}", flush=True)
        plot.plot(sizes, [found / options.power_runs for found in hits], "o-", color=canvas.SUSPECT)
        plot.axhline(0.8, color=canvas.NULL, linestyle="--")
        plot.set(xlabel=f"lean ({unit})", xlim=(0, None), ylim=(-0.03, 1.03))
    plots[0].set(ylabel="share convicted")
    if options.figure:
        figure.savefig(options.figure, dpi=130)


if __name__ == "__main__":
    main()
