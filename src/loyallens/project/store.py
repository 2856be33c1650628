"""Reading and writing stored files. Every write is atomic, and every file carries its format."""

import dataclasses
import json
import math
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loyallens.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT = 1
_FORMAT_KEY = b"loyallens.format"

# Files written by this process, for the receipt of the job that it runs.
written: list[Path] = []


@contextmanager
def atomic(path: Path, *, record: bool = True) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` if the block completes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
    if record:
        written.append(path)


def write_text(path: Path, text: str, *, record: bool = True) -> None:
    with atomic(path, record=record) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def plain(value: Any) -> Any:
    """`value` as strict JSON data: dataclasses and arrays unpacked, NaN and infinity as null."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def write_json(path: Path, value: Any, *, record: bool = True) -> None:
    data = {"format": FORMAT, **plain(value)}
    write_text(path, json.dumps(data, indent=1, ensure_ascii=False) + "\n", record=record)


def read_json(path: Path) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    _check_format(path, data.pop("format"))
    return data


def write_parquet(destination: "Path | pa.NativeFile", table: "pa.Table") -> None:
    import pyarrow.parquet as pq

    table = table.replace_schema_metadata({_FORMAT_KEY: str(FORMAT)})
    # Activations do not compress, and trying to is most of the time that a write takes.
    options = {"compression": "none", "use_dictionary": False, "write_page_checksum": True}
    if isinstance(destination, Path):
        with atomic(destination) as scratch:
            pq.write_table(table, scratch, **options)
    else:
        pq.write_table(table, destination, **options)


def read_parquet(path: Path) -> "pa.Table":
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(path, page_checksum_verification=True).read()
    except (OSError, pa.ArrowException) as error:
        raise InputError(
            f"{path} is missing or damaged ({error}). Run the audit again to rebuild it."
        ) from error
    _check_format(path, int(table.schema.metadata[_FORMAT_KEY]))
    return table


def _check_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise InputError(
            f"{path} has format {version}, and this LoyalLens reads up to {FORMAT}. Upgrade it."
        )
