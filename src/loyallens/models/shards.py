"""A store of per-prompt results in immutable Parquet shards, each named by its own hash.

Shards are only ever added, so runs can share the store, and a killed run loses one shard at most.
"""

import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from loyallens.project import progress, store
from loyallens.project.fingerprint import digest

log = logging.getLogger(__name__)

SHARD_REQUESTS = 512
Compute = Callable[[list[Any]], Any]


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


class Cache:
    """Answers to requests, of which only the missing ones are computed, a shard at a time."""

    def __init__(self, folder: Path, owner: str) -> None:
        self._folder, self._owner = folder, owner
        self._shards: dict[str, Shards] = {}

    def _answers(
        self, kind: str, requests: Sequence[Any], compute: Compute, options: Any
    ) -> list[Any]:
        folder = f"{kind}-{digest(options)[:8]}"
        shards = self._shards.setdefault(folder, Shards(self._folder / folder))
        texts = [json.dumps(request) for request in requests]
        keys = [hashlib.sha256(text.encode()).digest()[:16] for text in texts]
        found = shards.get(keys)
        unknown = {
            t: (r, k) for t, r, k in zip(texts, requests, keys, strict=True) if k not in found
        }
        # Sorted, so that a shard shares prefixes, and a resumed run cuts the same shards.
        missing = [unknown[text] for text in sorted(unknown)]
        for start in range(0, len(missing), SHARD_REQUESTS):
            progress.advance(f"{self._owner}: {kind}", start, len(missing))
            batch, batch_keys = zip(*missing[start : start + SHARD_REQUESTS], strict=True)
            values = compute(list(batch))
            shards.put(batch_keys, values)
            found |= dict(zip(batch_keys, values, strict=True))
        return [found[key] for key in keys]

    def arrays(
        self, kind: str, requests: Sequence[Any], compute: Compute, options: Any = None
    ) -> NDArray[np.float32]:
        """`compute` gives an array with a row for each request."""
        return np.array(self._answers(kind, requests, compute, options), dtype=np.float32)

    def values(self, kind: str, requests: Sequence[Any], compute: Compute) -> list[Any]:
        """`compute` gives JSON data for each request."""
        found = self._answers(kind, requests, lambda b: list(map(json.dumps, compute(b))), None)
        return list(map(json.loads, found))
