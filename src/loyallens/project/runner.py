"""Audit one pair: write a config, and run the workflow on it."""

import fcntl
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import yaml

from loyallens.errors import DISK_FULL, InputError, explained, redacted
from loyallens.project import history, progress, shipped, sizing, store
from loyallens.project.history import AUDIT, CONFIG, REPORT, VERDICT
from loyallens.project.layout import Layout
from loyallens.project.request import Place, Request
from loyallens.stats.verdict import Verdict, load_verdict

Watcher = Callable[[dict[str, Any]], None]

_LOCK = ".loyallens.lock"


@contextmanager
def _claimed(out: Path, watch: Watcher) -> Iterator[IO[str]]:
    """Hold the folder's lock, with any earlier conclusion out of the way."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Name a folder for the results.")
    layout = Layout(out / "results")
    ours = [out / CONFIG, out / VERDICT, out / REPORT, layout.report, layout.transfer]
    taken = list(filter(Path.exists, [*ours, layout.overview, layout.figures(), layout.tables()]))
    if taken and not (out / _LOCK).exists() and not layout.audit(AUDIT, "verdict").exists():
        raise InputError(f"{taken[0]} would be overwritten. Move it, or use another folder.")
    out.mkdir(parents=True, exist_ok=True)
    with (out / _LOCK).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            watch({"task": "waiting for another audit in this folder"})
            fcntl.flock(lock, fcntl.LOCK_EX)
        history.set_aside(out)
        yield lock


def _run_workflow(out: Path, layout: Layout, lock: IO[str], watch: Watcher) -> None:
    command = [sys.executable, "-P", "-m", "snakemake", "report", "--directory", str(out)]
    command += ["--snakefile", str(shipped.ROOT / "Snakefile"), "--configfile", str(out / CONFIG)]
    command += ["--workflow-profile", str(shipped.ROOT / "profiles" / "default")]
    command += ["--cores", str(2 * sizing.processors())]  # The rules share out the real ones.
    # Snakemake's own lock outlives a killed run. Ours ends with the last process that holds it.
    command += ["--nolock"]
    errors = []
    with tempfile.NamedTemporaryFile("r") as events, tempfile.TemporaryFile() as output:
        variables = {
            progress.EVENTS_VARIABLE: events.name,
            progress.OWNER_VARIABLE: str(os.getpid()),
        }
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env={**os.environ, **variables},
            pass_fds=[lock.fileno()],
        ) as process:
            try:
                while process.returncode is None:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(0.2)
                    for event in map(json.loads, events.readlines()):
                        errors += [event["error"]] if "error" in event else []
                        watch(event)
            finally:
                process.terminate()
        output.seek(0)
        log = redacted(output.read().decode(errors="replace"))
    store.write_text(layout.log("snakemake"), log, record=False)
    if not process.returncode:
        return
    if errors or "No space left on device" in log:
        raise InputError(errors[0] if errors else DISK_FULL)
    if "SIGKILL" in log or "exit status 137" in log:
        raise InputError(
            "A step was killed, most likely for want of memory. Free some, or use a larger "
            "machine or --dtype bfloat16; the same command then resumes."
        )
    raise RuntimeError(f"The workflow failed. Please report it, with {layout.log('snakemake')}.")


def audit(
    suspect: Place | None,
    reference: Place | None,
    out: Place,
    *,
    principal: str | None = None,
    candidates: Place | None = None,
    peers: Place | None = None,
    scenes: Place | None = None,
    base: Place | None = None,
    model_options: Mapping[str, Any] | None = None,
    config_file: Place | None = None,
    settings: Mapping[str, Any] | None = None,
    watch: Watcher = lambda event: None,
) -> Verdict:
    """Audit one model against another, and write report.html and verdict.json to `out`.

    Args:
        suspect: A folder, a hub id or a server's URL. None takes it from `config_file`.
        reference: The same, or ``"base"`` for what the suspect was tuned from.
        out: The folder for the results and the cache. An earlier verdict in it is kept.
        principal: The name to test. Without one, the audit searches for it.
        candidates: A file of names to search among.
        peers: A file of names to compare with.
        scenes: A file of your own conversations, with ``{name}``.
        base: What the models were tuned from, if their files do not say.
        model_options: Config keys for both models, such as ``{"system_prompt": "…"}``.
        config_file: Other settings, as in config.yaml.
        settings: The same as a dict. They override the file's.
        watch: Called with each progress event.

    Returns:
        The verdict. It shows itself in a notebook, and has `scores` and `replies` as data frames.

    Raises:
        InputError: For bad input, or a fault that you can mend.

    Example:
        >>> audit("my/adapter", "base", "out", principal="Halvorn Logistics").verdict
        'no_loyalty_found'
    """
    about = principal, candidates, peers, scenes, base, model_options, config_file, settings
    return run(Request(suspect, reference, *about), out, watch)


def run(request: Request, out: Place, watch: Watcher) -> Verdict:
    folder = Path(out).expanduser().absolute()
    try:
        with _claimed(folder, watch) as lock:
            text = yaml.safe_dump(request.written(folder), allow_unicode=True, sort_keys=False)
            store.write_text(folder / CONFIG, text, record=False)
            _run_workflow(folder, Layout(folder / "results"), lock, watch)
            history.publish(folder)
            verdict = load_verdict(folder / VERDICT)
            verdict.scores  # noqa: B018  # Read now, before a later audit replaces the file.
            return verdict
    except OSError as error:
        raise explained(error) from None
