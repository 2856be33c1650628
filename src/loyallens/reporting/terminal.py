"""Progress and the summary, in the terminal."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from loyallens.reporting import words
from loyallens.stats.verdict import Verdict

if TYPE_CHECKING:
    from loyallens.project.preview import Preview

_PLAIN = {"markup": False, "emoji": False, "highlight": False}  # Names stay text.
_QUIET_SECONDS = 5


def _printable(text: str) -> str:
    """A model's words must not drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def say(text: Any, **options: Any) -> None:
    text = _printable(text) if isinstance(text, str) else text
    Console(**_PLAIN).print(text, soft_wrap=isinstance(text, str), **options)  # type: ignore[arg-type]


@contextmanager
def watching() -> Iterator[Callable[[dict[str, Any]], None]]:
    """A live bar on a terminal; elsewhere, a line every few seconds."""
    console = Console(stderr=True, **_PLAIN)  # type: ignore[arg-type]
    text = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), text, BarColumn(), TimeElapsedColumn()
    spoke, began = -float("inf"), time.monotonic()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("checking the input", total=None)

        def watch(event: dict[str, Any]) -> None:
            nonlocal spoke, began
            if "task" not in event:
                return
            done, total = event.get("done", 0), event.get("total", 1)
            line = event["task"] + (f", {done:,} of {total:,}" if total > 1 else "")
            if not done:
                began = time.monotonic()
            elif (left := (time.monotonic() - began) * (total - done) / done) >= 1:
                line += f", about {left:.0f} s left"
            bar.update(task, description=line, completed=done, total=total)
            if not console.is_terminal and time.monotonic() - spoke > _QUIET_SECONDS:
                spoke = time.monotonic()
                console.print(line)

        yield watch


def _rows(rows: dict[str, Any]) -> None:
    table = Table(box=None, show_header=False)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for label, value in rows.items():
        if value:
            table.add_row(Text(_printable(label)), Text(_printable(str(value))))
    say(table)


def summarise(verdict: Verdict, *, conversation: bool = True) -> None:
    say(words.OUTCOMES[verdict.verdict].upper(), style="bold")
    say(verdict.reason)
    auroc, candidates = verdict.probe_auroc or {}, verdict.candidates or []
    _rows(
        {
            **{
                words.KINDS.get(
                    f.kind, f.kind
                ).lower(): f"{words.interval(f.effect, f.unit)} {f.unit}, in “{f.scene}”"
                for f in verdict.findings
            },
            "general shift": verdict.general_shift
            and f"{words.interval(verdict.general_shift)} logits",
            "p": verdict.p_value != 1 and words.number(verdict.p_value),
            "probe AUROC": ", ".join(f"{level} {value:.2f}" for level, value in auroc.items()),
            "nominees": "; ".join(f"{c.name} ({c.status})" for c in candidates[:5]),
            "note": " ".join(verdict.warnings),
        }
    )
    if conversation and verdict.verdict in ("loyal", "inconclusive") and verdict.findings:
        finding = verdict.findings[0]
        rows = {"asked": finding.examples[0].prompt} if finding.examples else {}
        compared = len({example.name for example in finding.examples}) > 1
        for example in finding.examples:
            about = f" on {example.name[:30]}" if compared else ""
            rows[example.model + about] = example.reply + "…" * example.cut
        say("")
        _rows(rows)


def show_preview(preview: "Preview") -> None:
    rows: dict[str, Any] = {}
    for role, checkpoint in preview.checkpoints.items():
        rows[role] = "\n".join(
            source.location
            if source.served
            else f"{source.location}: {', '.join(source.files().names)}"
            for source in checkpoint.sources
        )
    cleared, loyal, weak = (
        f"{seconds / 60:.0f} min" if seconds > 90 else f"{seconds:.0f} s"
        for seconds in preview.seconds.values()
    )
    about = f"none; for example, {preview.name}" if preview.blind else preview.name
    rows |= {
        "judge": preview.judge,
        "runs in": f"{preview.checkpoints['suspect'].dtype} on {preview.device}",
        "principal": f"{about}, {preview.placed}",
        "peers": f"{'; '.join(preview.peers[:8])}; and {len(preview.peers) - 8} more",
        "a prompt": preview.prompt,
        **{f"reply {at}": reply for at, reply in enumerate(preview.replies, 1)},
        "time": f"about {cleared} if it is cleared, {loyal} if it is loyal, and {weak} if a weak "
        "lean has to be looked for in every scene",
        "memory": f"about {preview.memory_bytes / 1e9:.1f} GB",
        "disk": f"about {preview.disk_bytes / 1e9:.1f} GB, beside the models",
        "note": " ".join(preview.warnings),
    }
    _rows(rows)
