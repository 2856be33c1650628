"""Receipts of what each job wrote, so that damage is noticed and only our own files are deleted."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from loyallens.project import store
from loyallens.project.fingerprint import remembered_file_digest
from loyallens.project.layout import Layout


def _digest(layout: Layout, path: Path) -> str | None:
    return remembered_file_digest(path, layout.cache / "sources") if path.is_file() else None


def issue(layout: Layout, job: str, files: Iterable[Path]) -> None:
    digests = {str(path.relative_to(layout.root)): _digest(layout, path) for path in files}
    store.write_json(layout.receipts / f"{job}.json", {"files": digests}, record=False)


def _files(receipt: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, KeyError):
        return dict(store.read_json(receipt)["files"])
    return {}


def withdraw(layout: Layout, job: str) -> None:
    """Delete what the job wrote last time, so that nothing stale outlives its rerun."""
    receipt = layout.receipts / f"{job}.json"
    for name in _files(receipt):
        if (layout.root / name).resolve().is_relative_to(layout.root.resolve()):
            (layout.root / name).unlink(missing_ok=True)
    receipt.unlink(missing_ok=True)


def damaged_jobs(layout: Layout) -> list[str]:
    """Jobs that wrote a file which has since gone or changed."""
    return [
        receipt.stem
        for receipt in layout.receipts.glob("*.json")
        if any(_digest(layout, layout.root / n) != known for n, known in _files(receipt).items())
    ]
