"""Stored results, read back as the types that they were written from."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import TypeAdapter

from loyallens.project import store

if TYPE_CHECKING:
    from loyallens.stats.scores import Score

Result = TypeVar("Result")
# The one key of the file of a step that decides nothing, and that failed or could not be run.
FAILED, SKIPPED = "failed", "skipped"


def load(path: str | Path, kind: type[Result]) -> Result:
    return TypeAdapter(kind).validate_python(store.read_json(Path(path)))


def load_optional(path: str | Path, kind: Any, key: str | None = None) -> Any:
    """The result, or the part of it under `key`. None if its step failed or was skipped."""
    data = store.read_json(Path(path))
    if set(data) in ({FAILED}, {SKIPPED}):
        return None
    return TypeAdapter(kind).validate_python(data[key] if key else data)


def failure(path: str | Path) -> str | None:
    return store.read_json(Path(path)).get(FAILED)


def load_scores(path: str | Path) -> "list[Score]":
    from loyallens.stats.scores import Score

    return [Score(**row) for row in store.read_parquet(Path(path)).to_pylist()]
