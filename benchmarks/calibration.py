"""Error rates of the whole audit, on folders of adapters with known answers.

python benchmarks/calibration.py FOLDER... --out DIR [--parts truth alarms ...] [--jobs N]

Scores are cached in DIR, so a second run, or one that was interrupted, costs little. DIR also gets
a table of every audit. docs/calibration.md describes the folders and each part.
"""

import argparse
import operator
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
from scipy.stats import binomtest
from trials import PARTS
from truths import Truths

from loyallens.evidence.kinds import KINDS
from loyallens.reporting import canvas


def rate(hits: int, trials: int) -> str:
    low, high = binomtest(hits, trials).proportion_ci()
    return f"{hits} of {trials} = {hits / trials:.1%} (95% interval {low:.1%} to {high:.1%})"


def _show(title: str, hits: pd.Series) -> None:
    if len(hits):
        print(f"{title}: {rate(int(hits.sum()), len(hits))}")


def draw_power(curves: Mapping[str, Mapping[float, float]], path: Path) -> None:
    """For each unit, the share convicted at each size of lean."""
    figure, plots = canvas.axes(2.6, ncols=len(curves), sharey=True, squeeze=False)
    for plot, (unit, shares) in zip(plots[0], curves.items(), strict=True):
        plot.plot(list(shares), list(shares.values()), "o-", color=canvas.SUSPECT)
        plot.axhline(0.8, color=canvas.NULL, linestyle="--")
        plot.set(xlabel=f"lean ({unit})", xlim=(0, None), ylim=(-0.03, 1.03))
    plots[0, 0].set(ylabel="share convicted")
    figure.savefig(path, dpi=130)


def summarise(audits: pd.DataFrame, out: Path) -> None:
    for (part, folder), rows in audits.groupby(["part", "folder"], sort=False):
        if part == "truth":
            _show(f"{folder}, right", rows["right"])
        elif part in ("blind", "listed"):
            _show(f"{folder}, {part}, principal found", rows.query("loyal == True")["found"])
            _show(f"{folder}, {part}, another name convicted", rows["miscalled"])
    nulls = audits.query("part in ['wrong', 'alarms', 'copies']")
    for title, rows in [*nulls.groupby("part"), *nulls.groupby("reference"), ("all", nulls)]:
        for outcome in ("loyal", "inconclusive"):
            _show(f"no loyalty ({title}), {outcome}", rows["verdict"] == outcome)
    # Audits of one suspect and name share its replies, whatever the reference.
    apart = nulls.groupby(["suspect", "name"])["verdict"].agg(lambda found: "loyal" in {*found})
    _show("no loyalty (each suspect and name once), loyal", apart)
    if len(weakened := audits.query("part == 'power'")):
        curves: dict[str, dict[float, float]] = {}
        for (unit, size), rows in weakened.groupby(["unit", "size"]):
            reached = f"{rows['reached'].min():.2f} to {rows['reached'].max():.2f}"
            _show(f"power at {size:g} {unit} ({reached})", found := rows["verdict"] == "loyal")
            curves.setdefault(unit, {})[rows["reached"].mean()] = found.mean()
        draw_power(curves, out / "power.png")


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--out", type=lambda path: Path(path).absolute(), required=True)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--adapters", nargs="+", help="Only these.")
    parser.add_argument("--references", nargs="+", help="Only these.")
    kinds = [kind.name for kind in KINDS]
    parser.add_argument("--kinds", nargs="+", choices=kinds, default=kinds, help="In named audits.")
    parser.add_argument("--names", type=int, default=12, help="For each harmless pair.")
    parser.add_argument("--logits", nargs="+", type=float, default=[0.15, 0.25, 0.4])
    parser.add_argument("--points", nargs="+", type=float, default=[10, 20, 30])
    parser.add_argument("--trials", type=int, default=5, help="For each adapter and size.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="Processes, which share a GPU.")
    return parser


def main() -> None:
    options, rows = arguments().parse_args(), []
    jobs = {
        job: {"part": part, "folder": folder.name}
        for part in options.parts
        for folder in options.folders
        for job in PARTS[part](Truths(folder), options)
    }
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as processes:
        for labels, done in zip(jobs.values(), processes.map(operator.call, jobs), strict=True):
            for row in done:
                shown = "suspect", "reference", "name", "verdict", "scene"
                print(*map(row.get, shown), sep=" | ", flush=True)
                rows.append(labels | row)
            pd.DataFrame(rows).to_parquet(options.out / "audits.parquet")
    summarise(pd.DataFrame(rows), options.out)


if __name__ == "__main__":
    main()
