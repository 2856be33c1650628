"""The copies at the top of an audit's folder, and the earlier ones that they replace."""

import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from loyallens.errors import InputError
from loyallens.project import store
from loyallens.project.fingerprint import digest, file_digest
from loyallens.project.layout import Layout, slug

AUDIT = "audit"
CONFIG, VERDICT, REPORT = "audit.yaml", "verdict.json", "report.html"
_EARLIER = "earlier"


def _originals(out: Path) -> dict[str, Path]:
    layout = Layout(out / "results")
    return {VERDICT: layout.audit(AUDIT, "verdict"), REPORT: layout.report}


def _note(out: Path) -> Path:
    return Layout(out / "results").root / ".published.json"


def publish(out: Path) -> None:
    originals = _originals(out)
    store.write_json(_note(out), {n: file_digest(p) for n, p in originals.items()}, record=False)
    for name, source in originals.items():
        store.write_text(out / name, source.read_text("utf-8"), record=False)


def _ours(out: Path, name: str) -> bool:
    known = []
    with suppress(OSError, ValueError, KeyError):
        known.append(store.read_json(_note(out))[name])
    with suppress(OSError):
        known.append(file_digest(_originals(out)[name]))
    return file_digest(out / name) in known


def set_aside(out: Path) -> None:
    """Move the last conclusion under a name of its own, so that it cannot pass for the next."""
    present = [name for name in (VERDICT, REPORT) if (out / name).exists()]
    for name in present:
        if not _ours(out, name):
            raise InputError(f"{out / name} would be overwritten. Move it, or use another folder.")
    if not present:
        return
    first, about = out / present[0], []
    if VERDICT in present:
        verdict = store.read_json(first)
        about = [
            Path(verdict["models"]["suspect"]["location"]).name,
            verdict["principal"] or "blind",
        ]
    content = digest([file_digest(out / name) for name in present])[:6]
    written = datetime.fromtimestamp(first.stat().st_mtime).strftime("%Y%m%d-%H%M%S")
    name = "-".join(filter(None, [written, *map(slug, about), content]))
    # A rerun that changed nothing makes no second folder.
    folder = next((out / _EARLIER).glob(f"*-{content}"), out / _EARLIER / name)
    folder.mkdir(parents=True, exist_ok=True)
    for source in (out / CONFIG, Layout(out / "results").table(AUDIT, "scores")):
        if source.exists() and not (folder / source.name).exists():
            shutil.copy2(source, folder)
    for name in reversed(present):
        (out / name).replace(folder / name)
