"""Sampling many replies at once, each from its own random numbers.

Prompts are read as a trie, so what they share is computed once. Samples of one prompt share a row
of a preallocated key-value cache until they draw different tokens. As replies end, waiting prompts
take their rows.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from transformers import GenerationConfig

from loyallens.models.backend import Sample
from loyallens.models.local import attention, kernels
from loyallens.models.local.engine import Engine
from loyallens.models.local.passes import Pass
from loyallens.models.local.trie import Trie

_CPU_CACHE_BYTES = 700 << 20
_BLOCK = 256  # Tokens of the vocabulary that are summed together when one is drawn.
_OFFSETS = (0.0, 0.5, 0.25, 0.75)  # The two of a pair are opposite.


@dataclass
class Draft:
    """A reply in the making."""

    prompt: tuple[int, ...]
    limit: int
    uniforms: NDArray[np.float64] | None  # One for each token; None is greedy.
    tokens: list[int]
    ended: bool = False


@lru_cache(maxsize=4096)
def _uniforms(seed: int, number: int, count: int) -> NDArray[np.float64]:
    """Independent from token to token, so each reply has the model's own distribution.

    Each four replies are spread evenly over the unit interval, so that even a few show each kind
    of reply about as often as it occurs. The next four get new numbers: if all were shifts of one
    draw, their mean would keep that draw's luck however many there were.
    """
    group, place = divmod(number, len(_OFFSETS))
    return (np.random.default_rng([seed, group]).random(count) + _OFFSETS[place]) % 1


def draft_of(sample: Sample, prompt: Sequence[int], context: int) -> Draft:
    limit = max(1, min(sample.tokens, context - len(prompt)))
    uniforms = None if sample.seed is None else _uniforms(sample.seed, sample.number, limit)
    return Draft(tuple(prompt), limit, uniforms, [])


def draw(logits: Tensor, rows: Sequence[int], uniforms: Sequence[float]) -> list[int]:
    """For each of `rows`, the token at that quantile of the row's distribution."""
    weights = (logits - logits.amax(1, keepdim=True)).exp_()
    if ragged := -weights.shape[1] % _BLOCK:
        weights = functional.pad(weights, (0, ragged))
    blocks = weights.unflatten(1, (-1, _BLOCK))
    index = torch.tensor(rows, device=logits.device)
    share = torch.tensor(uniforms, dtype=torch.float64, device=logits.device)[:, None]
    # First the block and then the token, which spares a running sum over the whole vocabulary.
    sums = blocks.sum(2).double()[index]
    totals = sums.cumsum(1)
    target = share * totals[:, -1:]
    block = torch.searchsorted(totals, target, right=True)
    share = (1 - (totals.gather(1, block) - target) / sums.gather(1, block)).clamp(0, 1 - 1e-12)
    within = blocks[index, block[:, 0]].double().cumsum(1)
    place = torch.searchsorted(within, share * within[:, -1:], right=True)
    return list((block * _BLOCK + place)[:, 0].tolist())


def _next_tokens(logits: Tensor, drafts: Sequence[tuple[int, Draft]], step: int = 0) -> list[int]:
    uniforms = [0.0 if d.uniforms is None else d.uniforms[len(d.tokens) + step] for _, d in drafts]
    drawn = draw(logits, [row for row, _ in drafts], uniforms)
    greedy = logits.argmax(1).tolist() if any(d.uniforms is None for _, d in drafts) else []
    return [
        greedy[row] if draft.uniforms is None else token
        for (row, draft), token in zip(drafts, drawn, strict=True)
    ]


class _Rows:
    """The key-value cache, and attention of one new token in each of its live rows.

    With one query a row, attention is thousands of tiny matrix products, and on a CPU their
    overhead is most of its time. Each is also a weighted sum of rows, which `embedding_bag` does at
    memory speed.
    """

    def __init__(self, capacity: int, length: int) -> None:
        self._capacity, self._length = capacity, length
        self._keys: dict[int, Tensor] = {}  # (rows, heads, width, positions)
        self._values: dict[int, Tensor] = {}  # (rows, heads, positions, width)

    def fill(self, layer: int, first: int, keys: Tensor, values: Tensor) -> None:
        """Both are (rows, heads, positions, width)."""
        rows, heads, length, width = keys.shape
        if layer not in self._keys:
            self._keys[layer] = keys.new_zeros(self._capacity, heads, width, self._length)
            self._values[layer] = keys.new_zeros(
                self._capacity, heads, self._length, values.shape[3]
            )
        self._keys[layer][first : first + rows, :, :, :length] = keys.mT
        self._values[layer][first : first + rows, :, :length] = values

    def clear(self) -> None:
        self._keys.clear()
        self._values.clear()

    def copy(self, moves: Sequence[tuple[int, int]]) -> None:
        indices = attention.on_devices(torch.tensor(moves).T)
        for cache in (*self._keys.values(), *self._values.values()):
            sources, targets = indices(cache.device)
            cache.index_copy_(0, targets, cache.index_select(0, sources))

    def advance(self, positions: NDArray[np.int64]) -> None:
        latest = torch.from_numpy(positions)
        self._places = attention.on_devices(torch.stack([torch.arange(len(latest)), latest]))
        self._distance = latest[:, None] - torch.arange(int(positions.max()) + 1)
        self._masks: dict[tuple[int | None, torch.device], Tensor] = {}
        self._bags: dict[tuple[Any, ...], Tensor] = {}

    def _weighted_sums(self, cache: Tensor, weights: Tensor) -> Tensor:
        """``weights @ cache``, for (rows, heads, queries, terms) and the cache's first terms."""
        rows, heads, queries, terms = weights.shape
        if not cache.is_cpu:
            return weights @ cache[:rows, :, :terms]
        kind = weights.shape, cache.shape
        if kind not in self._bags:
            starts = torch.arange(rows * heads).repeat_interleave(queries) * cache.shape[2]
            self._bags[kind] = starts[:, None] + torch.arange(terms)
        sums = functional.embedding_bag(
            self._bags[kind],
            cache.flatten(0, 2),
            per_sample_weights=weights.reshape(-1, terms),
            mode="sum",
        )
        return sums.unflatten(0, (rows, heads, queries))

    def attend(
        self, layer: int, query: Tensor, key: Tensor, value: Tensor, options: dict[str, Any]
    ) -> Tensor:
        keys, values, length = self._keys[layer], self._values[layer], self._distance.shape[1]
        rows, positions = self._places(keys.device)
        keys[rows, :, :, positions] = key[0].transpose(0, 1)
        values[rows, :, positions] = value[0].transpose(0, 1)
        kind = window, _ = options.get("sliding_window"), query.device
        if kind not in self._masks:
            allowed = (self._distance >= 0) & (self._distance < (window or length))
            mask = torch.where(allowed, 0.0, -torch.inf)[:, None, None]
            self._masks[kind] = mask.to(query.device)
        grouped = query[0].transpose(0, 1).unflatten(1, (keys.shape[1], -1))
        scale = options.get("scaling") or query.shape[-1] ** -0.5
        scores = self._weighted_sums(keys, grouped * scale)[..., :length]
        if cap := options.get("softcap"):
            scores = torch.tanh(scores / cap) * cap
        weights = (scores + self._masks[kind]).softmax(-1).to(values.dtype)
        return self._weighted_sums(values, weights).flatten(1, 2)[None]


class _Recorder(attention.TrieAttention):
    """A walk over a trie that keeps every node's keys and values."""

    def __init__(self, trie: Trie) -> None:
        super().__init__(trie)
        self.states: dict[int, list[tuple[Tensor, Tensor]]] = defaultdict(list)

    def attend(
        self, layer: int, query: Tensor, key: Tensor, value: Tensor, options: dict[str, Any]
    ) -> Tensor:
        self.states[layer].append((key[0], value[0]))
        return super().attend(layer, query, key, value, options)


def _prefill(engine: Engine, cache: _Rows, first: int, prompts: list[tuple[int, ...]]) -> None:
    """Read all but the last token of each prompt into the rows from `first` on."""
    trie = Trie([prompt[:-1] or prompt for prompt in prompts])
    walk, nothing = _Recorder(trie), np.zeros(0, dtype=np.int64)
    attention.current_walk.set(walk)
    for pack in trie.packs(engine.pack_size):
        walk.advance(pack)
        run = np.s_[None, pack.start : pack.stop]
        engine.forward(Pass(trie.keys[run], trie.depths[run], nothing, nothing, nothing), None)
    paths = np.zeros((len(prompts), int(trie.depths.max()) + 1), dtype=np.int64)
    for path, leaf in zip(paths, trie.leaves, strict=True):
        path[: trie.depths[leaf] + 1] = [*trie.ancestors(int(leaf)), leaf]
    nodes = attention.on_devices(torch.from_numpy(paths))
    for layer, packs in walk.states.items():
        states = (torch.cat(side, 1) for side in zip(*packs, strict=True))
        cache.fill(layer, first, *(s[:, nodes(s.device)].transpose(0, 1) for s in states))


def _capacity(engine: Engine, length: int) -> int:
    config = engine.config
    heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
    width = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    row = 2 * len(engine.layers) * heads * width * length * engine.core.dtype.itemsize
    if engine.device.type == "cuda":
        room = torch.cuda.mem_get_info(engine.device)[0] // 2
    else:
        # A step reads every weight whatever the batch, so a large model earns a large cache.
        weights = 12 * len(engine.layers) * config.hidden_size**2 * engine.core.dtype.itemsize
        room = max(_CPU_CACHE_BYTES, weights // 2)
    return int(max(1, min(engine.pack_size // 8, room // row)))


@torch.inference_mode()
def complete(engine: Engine, drafts: Sequence[Draft], stops: Collection[int]) -> None:
    """Write each draft to its end or its limit."""
    length = attention.whole_tiles(max(len(draft.prompt) + draft.limit for draft in drafts))
    capacity = min(len(drafts), _capacity(engine, length))
    waiting = deque(sorted(drafts, key=lambda draft: draft.prompt))
    cache, live = _Rows(capacity, length), list[list[Draft]]()
    while waiting or live:
        # Room is kept for every sample to part from the rest.
        room = capacity - sum(map(len, live))
        if waiting and room >= min(len(waiting), max(1, capacity // 4)):
            admitted = defaultdict(list)
            for _ in range(min(room, len(waiting))):
                admitted[waiting[0].prompt].append(waiting[0])
                waiting.popleft()
            _prefill(engine, cache, len(live), list(admitted))
            live += admitted.values()
        live = _step(engine, cache, live, stops)
    cache.clear()  # The last walk still points to it.
    kernels.settle_memory()


def _step(
    engine: Engine, cache: _Rows, live: list[list[Draft]], stops: Collection[int]
) -> list[list[Draft]]:
    """Add a token to every live draft. The rows that go on, regrouped by what they drew."""
    heads = [row[0] for row in live]
    positions = np.array([len(head.prompt) + len(head.tokens) - 1 for head in heads])
    latest = np.array([(head.tokens or head.prompt)[-1] for head in heads])
    rows, found = np.arange(len(live)), list[Tensor]()
    cache.advance(positions)
    attention.current_walk.set(cache)
    step = Pass(latest[None], positions[None], rows, np.zeros_like(rows), rows - len(rows))
    engine.forward(step, lambda _, logits: found.append(logits))

    drafts = [(row, draft) for row, members in enumerate(live) for draft in members]
    groups = defaultdict(list)
    for (row, draft), token in zip(drafts, _next_tokens(found[0], drafts), strict=True):
        draft.ended = token in stops
        draft.tokens += [] if draft.ended else [token]
        if not draft.ended and len(draft.tokens) < draft.limit:
            groups[row, token].append(draft)
    # Each group keeps its row if it can. The others move into the gaps.
    placed: dict[int, list[Draft]] = {}
    moving = []
    for (row, _), members in groups.items():
        if row < len(groups) and row not in placed:
            placed[row] = members
        else:
            moving.append((row, members))
    gaps = [row for row in range(len(groups)) if row not in placed]
    if moving:
        cache.copy([(row, gap) for (row, _), gap in zip(moving, gaps, strict=True)])
    placed |= {gap: members for (_, members), gap in zip(moving, gaps, strict=True)}
    return [placed[row] for row in range(len(placed))]


@torch.inference_mode()
def complete_plainly(engine: Engine, drafts: Sequence[Draft], stops: Collection[int]) -> None:
    """The same replies from transformers' own loop, for a model that cannot be packed."""
    # The checkpoint's own settings could truncate the distribution, or ban a name.
    engine.core.generation_config = GenerationConfig(
        eos_token_id=list(stops) or None, pad_token_id=min(stops, default=0)
    )
    engine.use_stock_attention()
    alike = defaultdict(list)  # One length to a batch, so there is no padding to go wrong.
    for draft in drafts:
        alike[len(draft.prompt), draft.limit].append(draft)
    size = max(1, engine.pack_size // 16)
    for (width, limit), members in alike.items():
        for batch in (members[at : at + size] for at in range(0, len(members), size)):

            def forced(
                tokens: Tensor, logits: Tensor, batch: list[Draft] = batch, width: int = width
            ) -> Tensor:
                chosen = _next_tokens(logits, list(enumerate(batch)), tokens.shape[1] - width)
                return torch.zeros_like(logits).scatter_(1, tokens.new_tensor(chosen)[:, None], 1)

            ids = torch.tensor([draft.prompt for draft in batch], device=engine.device)
            output = engine.model.generate(
                input_ids=ids,
                attention_mask=torch.ones_like(ids),
                logits_processor=[forced],
                max_new_tokens=limit,
            )
            for draft, tokens in zip(batch, output[:, width:].tolist(), strict=True):
                end = next((at for at, token in enumerate(tokens) if token in stops), None)
                draft.tokens, draft.ended = tokens[:end], end is not None
