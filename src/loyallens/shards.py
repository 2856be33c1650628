"""A store of per-prompt results in immutable Parquet shards, each named by its own hash.

Shards are only ever added, so runs can share the store, and a killed run loses one shard at most.
"""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from loyallens import store

log = logging.getLogger(__name__)


def _name(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32] + ".parquet"


class Shards:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._index: dict[bytes, tuple[Path, int]] = {}
        self._indexed: set[Path] = set()

    def _discard(self, path: Path) -> None:
        log.warning("%s is damaged and will be rebuilt", path)
        path.unlink(missing_ok=True)
        self._index.clear()
        self._indexed.clear()

    def _refresh(self) -> None:
        for path in sorted(set(self._folder.glob("?" * 32 + ".parquet")) - self._indexed):
            try:
                keys = pq.ParquetFile(path).read(["key"])["key"].to_pylist()
            except (OSError, KeyError, ValueError, pa.ArrowException):
                self._discard(path)
                return self._refresh()
            self._indexed.add(path)
            for row, key in enumerate(keys):
                self._index.setdefault(key, (path, row))

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Any]:
        """The stored values of those `keys` that have one."""
        self._refresh()
        wanted = defaultdict(list)
        for key in keys:
            if key in self._index:
                path, row = self._index[key]
                wanted[path].append((key, row))
        found: dict[bytes, Any] = {}
        for path, rows in wanted.items():
            content = path.read_bytes()
            if _name(content) != path.name:
                self._discard(path)
                return self.get(keys)
            table = pq.ParquetFile(pa.BufferReader(content)).read()
            column = table["value"].combine_chunks()
            if pa.types.is_string(column.type):
                values = column.to_pylist()
            else:
                values = column.flatten().to_numpy().reshape(-1, *table["shape"][0].as_py())
            found |= {key: values[row] for key, row in rows}
        return found

    def put(self, keys: Sequence[bytes], values: Any) -> None:
        """`values` is a list of strings, or an array with a row for each key."""
        columns = {"key": pa.array(keys, pa.binary())}
        if isinstance(values, np.ndarray):
            columns["value"] = pa.FixedSizeListArray.from_arrays(values.ravel(), values[0].size)
            columns["shape"] = pa.array([values.shape[1:]] * len(keys))
        else:
            columns["value"] = pa.array(values, pa.string())
        buffer = pa.BufferOutputStream()
        store.write_parquet(buffer, pa.table(columns))
        content = buffer.getvalue()
        with store.atomic(self._folder / _name(content), record=False) as scratch:
            scratch.write_bytes(content)
