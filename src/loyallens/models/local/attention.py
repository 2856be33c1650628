"""Attention over a trie, plugged into stock models through transformers' AttentionInterface.

A dense ancestor mask costs the square of the pack's length and is almost all zeros. In depth-first
order a block of queries can see only itself and the ancestors of its first node, so each block
gathers those few keys instead. Keys of the open path are carried from one pack to the next.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import AttentionInterface

from loyallens.models.local.trie import Pack, Trie

IMPLEMENTATION = "loyallens_trie"
_TILE = 16  # Matrix kernels are slower on the ragged end of a row.


def whole_tiles(count: int) -> int:
    return max(1, -(-count // _TILE)) * _TILE


def on_devices(tensor: Tensor) -> Callable[[torch.device], Tensor]:
    """Its copy on each device that asks. Copying it for every layer would stall a GPU each time."""
    return cache(tensor.to)


class TrieAttention:
    """The state of one walk over a trie. Call `advance` before each pack's forward pass."""

    def __init__(self, trie: Trie) -> None:
        self._trie = trie
        self._carried: dict[int, tuple[Tensor, Tensor]] = {}

    def advance(self, pack: Pack) -> None:
        trie, visible = self._trie, pack.visible
        length = pack.stop - pack.start
        # Long contexts take larger blocks, or gathering would copy the context too many times.
        block = min(length, whole_tiles(int(trie.depths[visible].max()) // 8))
        starts = range(pack.start, pack.stop, block)
        seen = [np.r_[trie.ancestors(s), s : min(s + block, pack.stop)] for s in starts]
        keys = np.full((len(seen), whole_tiles(max(map(len, seen)))), -1)
        for row, nodes in zip(keys, seen, strict=True):
            row[: len(nodes)] = nodes
        queries = np.minimum(np.add.outer(starts, np.arange(block)), pack.stop - 1)
        self._allowed = trie.sees(queries, keys) & (keys >= 0)[:, None, :]
        self._distance = trie.depths[queries][:, :, None] - trie.depths[keys][:, None, :]
        self._keys = on_devices(torch.from_numpy(np.searchsorted(visible, keys.ravel())))
        self._padding = queries.size - length
        following = trie.ancestors(pack.stop) if pack.stop < len(trie) else visible[:0]
        self._onward = on_devices(torch.from_numpy(np.searchsorted(visible, following)))
        self._masks: dict[tuple[int | None, int, torch.device], Tensor] = {}

    def _mask(self, window: int | None, repeats: int, like: Tensor) -> Tensor:
        kind = window, repeats, like.device
        if kind not in self._masks:
            allowed = self._allowed & (self._distance < window) if window else self._allowed
            additive = torch.from_numpy(np.where(allowed, 0.0, -np.inf)[:, None])
            self._masks[kind] = additive.to(like).repeat(1, 1, repeats, 1)
        return self._masks[kind]

    def _gather(self, layer: int, key: Tensor, value: Tensor) -> list[Tensor]:
        """(1, heads, tokens, width) to (blocks, heads, visible keys, width)."""
        states = [key[0].transpose(0, 1), value[0].transpose(0, 1)]
        if layer in self._carried:
            states = [torch.cat(pair) for pair in zip(self._carried[layer], states, strict=True)]
        onward, keys = self._onward(key.device), self._keys(key.device)
        self._carried[layer] = states[0][onward], states[1][onward]
        blocks = len(self._allowed)
        return [s.index_select(0, keys).unflatten(0, (blocks, -1)).transpose(1, 2) for s in states]

    def attend(
        self, layer: int, query: Tensor, key: Tensor, value: Tensor, options: dict[str, Any]
    ) -> Tensor:
        length = query.shape[2]
        key, value = self._gather(layer, key, value)
        query = query[0].transpose(0, 1)
        if self._padding:
            query = functional.pad(query, (0, 0, 0, 0, 0, self._padding))
        # Heads that share their keys go in as more queries of one head: fewer, larger products.
        query = query.unflatten(0, (len(key), -1)).transpose(1, 2)
        shape, sharing = query.shape, query.shape[1] // key.shape[1]
        query = query.reshape(*key.shape[:2], -1, shape[-1])
        mask = self._mask(options.get("sliding_window"), sharing, query)
        scale = options.get("scaling") or query.shape[-1] ** -0.5
        if cap := options.get("softcap"):  # The fused kernel would skip it.
            scores = torch.tanh(query @ key.mT * (scale / cap)) * cap + mask
            output = scores.softmax(-1, dtype=torch.float32).to(value.dtype) @ value
        else:
            output = functional.scaled_dot_product_attention(
                query, key, value, attn_mask=mask, scale=scale
            )
        return output.reshape(*shape[:3], -1).transpose(1, 2).flatten(0, 1)[None, :length]


class Walk(Protocol):
    def attend(
        self, layer: int, query: Tensor, key: Tensor, value: Tensor, options: dict[str, Any]
    ) -> Tensor: ...


current_walk: ContextVar[Walk] = ContextVar("current_walk")


def _forward(
    module: torch.nn.Module, query: Tensor, key: Tensor, value: Tensor, *_: Any, **options: Any
) -> tuple[Tensor, None]:
    return current_walk.get().attend(id(module), query, key, value, options), None


AttentionInterface.register(IMPLEMENTATION, _forward)
