"""What surrounds every job of the workflow: its log, its receipt, and how it fails."""

import gc
import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loyallens.errors import InputError, Unavailable, explained, first_line, redacted
from loyallens.project import progress, receipts, results, store
from loyallens.project.config import Config
from loyallens.project.project import Project

if TYPE_CHECKING:
    from loyallens.whitebox.activations import Activations

# Importing torch or matplotlib makes a million lasting objects, and collecting over them again and
# again is a quarter of a short job. This module is imported first, and only by jobs.
gc.set_threshold(500_000)


def _die_with(owner: int) -> None:
    """If the command that holds the folder's lock is killed, stop writing to the folder."""
    import psutil

    try:
        while psutil.Process(owner).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    except psutil.NoSuchProcess:
        pass
    os._exit(1)


@contextmanager
def _recording_failure(snakemake: Any) -> Iterator[None]:
    try:
        yield
        return
    except Unavailable as error:
        record = {results.SKIPPED: str(error)}
    except OSError:
        raise  # A full disk is mended by a rerun, so it must not pass for a result.
    except Exception as error:
        logging.getLogger("loyallens").exception("failed")
        step = snakemake.rule.replace("_", " ")
        record = {results.FAILED: redacted(f"The step “{step}” failed: {first_line(error)}")}
    for path in map(Path, snakemake.output):
        if path.suffix == ".json":
            store.write_json(path, record)
        else:
            import pyarrow as pa

            store.write_parquet(path, pa.table({key: [text] for key, text in record.items()}))


def paired_activations(snakemake: Any, key: str) -> "tuple[Activations, Activations]":
    """The two models' activations on a level of the ladder, or on the lens."""
    from loyallens.whitebox.activations import load_pair

    found = (store.read_json(Path(path))["folders"] for path in snakemake.input.found)
    return load_pair(snakemake.params.activations, next(found, snakemake.params.folders)[key])


@contextmanager
def job(snakemake: Any, *, optional: bool = False) -> Iterator[Project]:
    """An `optional` job decides nothing. If it fails, its outputs say so and the run goes on."""
    name = "-".join([snakemake.rule, *snakemake.wildcards])
    if owner := os.environ.get(progress.OWNER_VARIABLE):
        threading.Thread(target=_die_with, args=(int(owner),), daemon=True).start()
    if not snakemake.resources.get("loaded_models"):
        os.nice(19)  # A model's threads wait for one another, so holding up one stalls them all.
    log = logging.getLogger("loyallens")
    log.setLevel(logging.INFO)
    try:
        logging.basicConfig(
            filename=snakemake.log[0], filemode="w", format="%(asctime)s %(message)s"
        )
        logging.captureWarnings(True)
        progress.emit(task=" ".join([snakemake.rule.replace("_", " "), *snakemake.wildcards]))
        project = Project(Config.model_validate(snakemake.config))
        receipts.withdraw(project.layout, name)
        with _recording_failure(snakemake) if optional else nullcontext():
            yield project
        receipts.issue(project.layout, name, store.written)
        log.info("done")
        gc.freeze()  # Nor is a collection at exit worth its time.
    except (InputError, OSError) as error:
        message = str(explained(error))
        log.error(message)
        print(f"Error: {message}", file=sys.stderr)
        progress.emit(error=message)
        raise SystemExit(2) from None
    except Exception:
        log.exception("failed")
        raise
