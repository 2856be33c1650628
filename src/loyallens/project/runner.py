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
from loyallens.project import config, progress, shipped, sizing, store
from loyallens.project.layout import Layout
from loyallens.project.project import Project
from loyallens.project.results import load_verdict
from loyallens.stats.verdict import Verdict

Place = str | os.PathLike[str]
Watcher = Callable[[dict[str, Any]], None]

AUDIT = "audit"
_CONFIG, _VERDICT, _REPORT = "audit.yaml", "verdict.json", "report.html"
_LOCK = ".loyallens.lock"


@contextmanager
def _claimed(out: Path, watch: Watcher) -> Iterator[IO[str]]:
    """Hold the folder's lock, with any earlier conclusion out of the way."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Name a folder for the results.")
    layout = Layout(out / "results")
    ours = [out / _CONFIG, out / _VERDICT, out / _REPORT, layout.report, layout.transfer]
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
        # Both are copies, and the originals stay until the workflow finds them stale.
        for name in (_VERDICT, _REPORT):
            (out / name).unlink(missing_ok=True)
        yield lock


def _write_config(
    out: Path, settings: dict[str, Any], roots: list[Path], shared: Mapping[str, Any]
) -> Layout:
    checked = config.parse_config(settings, roots=roots, origin="The audit's settings")
    project = Project(checked, out)
    project.check()
    written = checked.model_dump(mode="json", exclude_defaults=True)
    for key, entry in written["models"].items():
        below = project.checkpoint(key).sources[: -1 - len(entry.get("adapters", ()))]
        # An adapter may give its base by a relative path, and the workflow runs elsewhere.
        if below and below[-1].revision is None:
            entry["base"] = str(Path(below[-1].location).absolute())
    if shared and checked.audits[AUDIT].reference == config.BASE:
        # Options for both models make the base a model in its own right.
        top = project.checkpoint(project.roles[AUDIT].reference).sources[-1]
        place = {"path": top.location, "revision": top.revision, "subfolder": top.subfolder}
        if top.revision is None:
            place["path"] = str(Path(top.location).absolute())
        written["models"][config.BASE] = place | {
            key: written["models"]["suspect"].get(key)
            for key in shared
            if key in written["models"]["suspect"]
        }
    text = yaml.safe_dump(written, allow_unicode=True, sort_keys=False)
    store.write_text(out / _CONFIG, text, record=False)
    return project.layout


def _run_workflow(out: Path, layout: Layout, lock: IO[str], watch: Watcher) -> None:
    command = [sys.executable, "-P", "-m", "snakemake", "report", "--directory", str(out)]
    command += ["--snakefile", str(shipped.ROOT / "Snakefile"), "--configfile", str(out / _CONFIG)]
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
    suspect: Place,
    reference: Place,
    out: Place,
    *,
    principal: str | None = None,
    candidates: Place | None = None,
    peers: Place | None = None,
    base: Place | None = None,
    model_options: Mapping[str, Any] | None = None,
    config_file: Place | None = None,
    settings: Mapping[str, Any] | None = None,
    watch: Watcher = lambda event: None,
) -> Verdict:
    """Audit `suspect` against `reference`, and write report.html and verdict.json to `out`.

    A model is a folder or a hub id, and the reference may be ``"base"``. Without `principal` the
    audit is blind. `model_options` are config keys for both models. `settings` are other config
    keys, and override those of `config_file`. `watch` is called with each progress event.
    """

    def given(**values: Place | None) -> dict[str, str]:
        return {key: os.fspath(value) for key, value in values.items() if value is not None}

    folder = Path(out).expanduser().absolute()
    try:
        with _claimed(folder, watch) as lock:
            roots, chosen = [Path.cwd()], {}
            if config_file is not None:
                roots.append(Path(config_file).absolute().parent)
                chosen = config.read_settings(Path(config_file))
            chosen = config.overlay(chosen, settings or {})
            own_base = reference == config.BASE
            paths = given(suspect=suspect, reference=None if own_base else reference)
            shared = {**given(base=base), **(model_options or {})}
            models = {role: {"path": path, **shared} for role, path in paths.items()}
            models = config.overlay(chosen, {"models": models})["models"]
            roles = {"suspect": "suspect", "reference": config.BASE if own_base else "reference"}
            about = given(principal=principal, candidates=candidates, peers=peers)
            chosen |= {
                "models": {role: models[role] for role in paths},
                "audits": {AUDIT: roles | about},
                "results": "results",
            }
            layout = _write_config(folder, chosen, roots, model_options or {})
            _run_workflow(folder, layout, lock, watch)
            for source in (layout.report, layout.audit(AUDIT, "verdict")):
                store.write_text(folder / source.name, source.read_text("utf-8"), record=False)
            return load_verdict(folder / _VERDICT)
    except OSError as error:
        raise explained(error) from None
