"""Token sequences as a trie in depth-first order, so that a shared prefix is computed once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Pack:
    """A run of trie nodes that goes through the model as one sequence."""

    start: int
    stop: int
    carried: Indices  # Earlier nodes that the run attends to: the ancestors of `start`.

    @property
    def visible(self) -> Indices:
        return np.concatenate([self.carried, np.arange(self.start, self.stop)])


class Trie:
    """Node j is an ancestor of node i, or i itself, exactly when ``j <= i < subtree_end[j]``."""

    def __init__(self, sequences: Sequence[Sequence[int]]) -> None:
        keys: list[int] = []
        depths: list[int] = []
        ends: list[int] = []
        parents: list[int] = []
        path: list[int] = []
        self.leaves = np.zeros(len(sequences), dtype=np.int64)
        for row in sorted(range(len(sequences)), key=lambda row: list(sequences[row])):
            sequence = sequences[row]
            shared = 0
            for node, key in zip(path, sequence, strict=False):
                if keys[node] != key:
                    break
                shared += 1
            for node in path[shared:]:
                ends[node] = len(keys)
            del path[shared:]
            for key in sequence[shared:]:
                parents.append(path[-1] if path else -1)
                depths.append(len(path))
                path.append(len(keys))
                keys.append(key)
                ends.append(0)
            self.leaves[row] = path[-1]
        for node in path:
            ends[node] = len(keys)
        self.keys = np.array(keys, dtype=np.int64)
        self.depths = np.array(depths, dtype=np.int64)
        self.subtree_end = np.array(ends, dtype=np.int64)
        self._parents = parents

    def __len__(self) -> int:
        return len(self.keys)

    def ancestors(self, node: int) -> Indices:
        """The nodes above `node`, from the root down."""
        above = []
        while (node := self._parents[node]) >= 0:
            above.append(node)
        return np.array(above[::-1], dtype=np.int64)

    def sees(self, queries: Indices, keys: Indices) -> NDArray[np.bool_]:
        """The ancestor mask: (..., q) and (..., k) give (..., q, k)."""
        queries, keys = queries[..., :, None], keys[..., None, :]
        return (keys <= queries) & (queries < self.subtree_end[keys])

    def packs(self, size: int) -> Iterator[Pack]:
        for start in range(0, len(self), size):
            yield Pack(start, min(start + size, len(self)), self.ancestors(start))
