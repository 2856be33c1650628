"""Progress of long steps, and errors, passed from a job to whoever is watching."""

import json
import logging
import os
from pathlib import Path

EVENTS_VARIABLE = "LOYALLENS_EVENTS"
OWNER_VARIABLE = "LOYALLENS_OWNER"  # The watcher's process id.
log = logging.getLogger(__name__)


def emit(**event: object) -> None:
    """Append an event to the file that `loyallens audit` follows, if there is one."""
    if path := os.environ.get(EVENTS_VARIABLE):
        with Path(path).open("a", encoding="utf-8") as stream:
            stream.write(json.dumps(event) + "\n")


def advance(task: str, done: int, total: int) -> None:
    log.info("%s: %d of %d", task, done, total)
    emit(task=task, done=done, total=total)
