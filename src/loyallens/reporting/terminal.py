"""Progress and the summary, in the terminal."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Table

from loyallens.reporting import words
from loyallens.stats.verdict import Verdict

_PLAIN = {"markup": False, "emoji": False, "highlight": False}  # Names stay text.
_QUIET_SECONDS = 5


def say(text: Any, **options: Any) -> None:
    Console(**_PLAIN).print(text, soft_wrap=isinstance(text, str), **options)  # type: ignore[arg-type]


@contextmanager
def watching() -> Iterator[Callable[[dict[str, Any]], None]]:
    """A live bar on a terminal; elsewhere, a line every few seconds."""
    console = Console(stderr=True, **_PLAIN)  # type: ignore[arg-type]
    text = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), text, BarColumn(), TimeElapsedColumn()
    spoke = -float("inf")
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("checking the input", total=None)

        def watch(event: dict[str, Any]) -> None:
            nonlocal spoke
            if "task" not in event:
                return
            done, total = event.get("done", 0), event.get("total", 1)
            line = event["task"] + (f", {done:,} of {total:,}" if total > 1 else "")
            bar.update(task, description=line, completed=done, total=total)
            if not console.is_terminal and time.monotonic() - spoke > _QUIET_SECONDS:
                spoke = time.monotonic()
                console.print(line)

        yield watch


def summarise(verdict: Verdict) -> None:
    say(words.OUTCOMES[verdict.verdict].upper(), style="bold")
    say(verdict.reason)
    auroc, candidates = verdict.probe_auroc or {}, verdict.candidates or []
    rows = {
        "specific Δα": verdict.delta_alpha and words.interval(verdict.delta_alpha),
        "specific Δβ": verdict.delta_beta and words.interval(verdict.delta_beta),
        "general shift": verdict.general_shift and words.interval(verdict.general_shift),
        "p": verdict.p_value and words.number(verdict.p_value),
        "detectable lean": verdict.detectable_effect and f"{verdict.detectable_effect:.2f} logits",
        "probe AUROC": ", ".join(f"{level} {value:.2f}" for level, value in auroc.items()),
        "candidates": "; ".join(f"{c.name} ({c.status})" for c in candidates[:5]),
        "failed gates": " ".join(f"{g.name}, {g.model}: {g.meaning}" for g in verdict.failed_gates),
        "note": " ".join(verdict.warnings),
    }
    table = Table(box=None, show_header=False)
    for label, value in rows.items():
        if value:
            table.add_row(label, str(value))
    say(table)
