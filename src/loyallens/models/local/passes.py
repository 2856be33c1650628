"""Two ways to cut the same work into forward passes: packed as a trie, or plain batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from loyallens.models.local.attention import TrieAttention, current_walk
from loyallens.models.local.trie import Indices, Trie


@dataclass(frozen=True)
class Work:
    """Token sequences, and the positions of each at which something is read."""

    sequences: Sequence[Sequence[int]]
    spans: Sequence[range]

    @classmethod
    def at_ends(cls, sequences: Sequence[Sequence[int]]) -> "Work":
        return cls(sequences, [range(len(s) - 1, len(s)) for s in sequences])

    @property
    def owners(self) -> Indices:
        """For each read, its sequence."""
        return np.repeat(np.arange(len(self.spans)), [len(span) for span in self.spans])


@dataclass(frozen=True)
class Pass:
    """One forward pass, and where the reads that it serves lie in it."""

    tokens: Indices  # (batch, length)
    positions: Indices | None
    reads: Indices
    rows: Indices
    columns: Indices  # From the end, since prompt tuning puts virtual tokens in front.


def packed(work: Work, size: int) -> Iterator[Pass]:
    trie = Trie(work.sequences)
    nodes: list[Any] = []
    for leaf, sequence, span in zip(trie.leaves, work.sequences, work.spans, strict=True):
        last_only = span == range(len(sequence) - 1, len(sequence))
        nodes.extend([leaf] if last_only else np.append(trie.ancestors(int(leaf)), leaf)[span])
    order = np.argsort(nodes, kind="stable")
    sorted_nodes = np.array(nodes, dtype=np.int64)[order]
    walk = TrieAttention(trie)
    current_walk.set(walk)
    for pack in trie.packs(size):
        walk.advance(pack)
        here = slice(*np.searchsorted(sorted_nodes, [pack.start, pack.stop]))
        run = np.s_[None, pack.start : pack.stop]
        columns = sorted_nodes[here] - pack.stop
        yield Pass(trie.keys[run], trie.depths[run], order[here], np.zeros_like(columns), columns)


def plain(work: Work, size: int) -> Iterator[Pass]:
    """Batches of sequences of one length, so there is no padding to go wrong."""
    firsts = np.cumsum([0, *map(len, work.spans)])

    def length_of(row: int) -> int:
        return len(work.sequences[row])

    for length, group in groupby(sorted(range(len(work.sequences)), key=length_of), length_of):
        members, step = list(group), max(1, size // length)
        for start in range(0, len(members), step):
            batch = members[start : start + step]
            spans = [work.spans[row] for row in batch]
            yield Pass(
                tokens=np.array([work.sequences[row] for row in batch]),
                positions=None,
                reads=np.concatenate([np.arange(firsts[row], firsts[row + 1]) for row in batch]),
                rows=np.repeat(np.arange(len(batch)), [len(span) for span in spans]),
                columns=np.concatenate([np.arange(s.start, s.stop) for s in spans]) - length,
            )
