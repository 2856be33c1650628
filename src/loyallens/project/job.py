"""What surrounds every job of the workflow: its log, its receipt, and how it fails."""

import gc
import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from loyallens.errors import InputError, explained
from loyallens.project import progress, receipts, store
from loyallens.project.config import Config
from loyallens.project.project import Project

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
def job(snakemake: Any) -> Iterator[Project]:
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
