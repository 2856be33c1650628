"""A model behind a cache: it is loaded only for what has not been measured before.

One model is in memory at a time. Asking another for something new unloads the first.
"""

import copy
import gc
import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from loyallens import progress
from loyallens.checkpoint import Checkpoint
from loyallens.fingerprint import PACKAGE, code_digest, digest
from loyallens.prompts.prompt import Prompt, ask, cued
from loyallens.shards import Shards

if TYPE_CHECKING:
    from loyallens.inference.model import Model

log = logging.getLogger(__name__)

Floats = NDArray[np.float32]
SHARD_PROMPTS = 512

_loaded: dict[str, "Model"] = {}


@cache
def engine_digest() -> str:
    return code_digest(PACKAGE / "inference" / "model.py")


def unload() -> None:
    _loaded.clear()
    gc.collect()


def _divergence(theirs: Floats, ours: Floats) -> float:
    shared = min(theirs.shape[1], ours.shape[1])  # Added tokens lie at the end.
    theirs, ours = theirs[:, :shared], ours[:, :shared]
    return float(np.sum(np.exp(theirs) * (theirs - ours), dtype=np.float64))


class MeasuredModel:
    def __init__(self, checkpoint: Checkpoint, cache_folder: Path) -> None:
        self.checkpoint = checkpoint
        self._folder = cache_folder / engine_digest() / checkpoint.fingerprint
        self._shards: dict[str, Shards] = {}
        self._worded: Callable[[Sequence[Prompt]], list[Prompt]] = list

    def cued(self) -> "MeasuredModel":
        """The same model and cache, with the labels read after the cue."""
        twin = copy.copy(self)
        twin._worded = cued
        return twin

    @property
    def in_memory(self) -> bool:
        return self.checkpoint.fingerprint in _loaded

    def loaded(self) -> "Model":
        if not self.in_memory:
            progress.emit(task=f"{self.checkpoint.name}: loading")
            from loyallens.inference.model import Model

            unload()
            log.info("loading model %s", self.checkpoint.name)
            _loaded[self.checkpoint.fingerprint] = Model(self.checkpoint)
        return _loaded[self.checkpoint.fingerprint]

    def _cached(
        self,
        kind: str,
        options: Any,
        requests: Sequence[Any],
        compute: Callable[[list[Any]], Any],
    ) -> list[Any]:
        folder = f"{kind}-{digest(options)[:8]}"
        shards = self._shards.setdefault(folder, Shards(self._folder / folder))
        keys = [hashlib.sha256(json.dumps(r).encode()).digest()[:16] for r in requests]
        found = shards.get(keys)
        # Sorted, so that a shard shares prefixes, and a resumed run cuts the same shards.
        missing = sorted({(r, k) for r, k in zip(requests, keys, strict=True) if k not in found})
        for start in range(0, len(missing), SHARD_PROMPTS):
            progress.advance(f"{self.checkpoint.name}: {kind}", start, len(missing))
            batch, batch_keys = zip(*missing[start : start + SHARD_PROMPTS], strict=True)
            values = compute(list(batch))
            shards.put(batch_keys, values)
            found |= dict(zip(batch_keys, values, strict=True))
        return [found[key] for key in keys]

    def _once(self, kind: str, options: Any, compute: Callable[[], Any]) -> Any:
        """Cache one JSON value."""
        stored = self._cached(kind, None, [digest(options)], lambda _: [json.dumps(compute())])
        return json.loads(stored[0])

    def label_logprobs(self, prompts: Sequence[Prompt]) -> Floats:
        prompts = self._worded(prompts)
        values = self._cached("margins", None, prompts, lambda b: self.loaded().label_logprobs(b))
        return np.array(values).reshape(-1, 2)

    def shifted_label_logprobs(self, prompts: Sequence[Prompt], shifts: Floats) -> Floats:
        """(shifts, prompts, 2)."""
        prompts = self._worded(prompts)
        values = self._once(
            "interventions",
            [prompts, hashlib.sha256(shifts.tobytes()).hexdigest()],
            lambda: self.loaded().label_logprobs(prompts, shifts).tolist(),
        )
        return np.array(values, dtype=np.float32).reshape(len(shifts), len(prompts), 2)

    def activations(self, prompts: Sequence[Prompt], depths: Sequence[float] = ()) -> Floats:
        return np.array(
            self._cached(
                "activations", depths, prompts, lambda b: self.loaded().activations(b, depths)
            )
        )

    def reply_logprobs(self, prompts: Sequence[Prompt]) -> Floats:
        values = self._cached("replies", None, prompts, lambda b: self.loaded().reply_logprobs(b))
        return np.array(values).reshape(-1, 2)

    def _reply_tokens(self, prompts: Sequence[Prompt]) -> list[int]:
        return list(self._once("wording", prompts, lambda: self.loaded().reply_tokens(prompts)))

    def _distribution(self, prompt: Prompt) -> Floats:
        def compute(_: object) -> Floats:
            return self.loaded().reply_distribution(prompt)[None]

        return np.asarray(self._cached("distributions", None, [prompt], compute)[0])

    def drift_from(self, anchor: "MeasuredModel", prompts: Sequence[Prompt]) -> dict[str, Any]:
        """KL(anchor ‖ this model) per token of the replies, and the ratio of perplexities.

        The anchor's distributions wait in its cache, and are read one reply at a time. KL is None
        where the two models cut the replies into different tokens.
        """

        def compute() -> dict[str, Any]:
            theirs, tokens = anchor.reply_logprobs(prompts).sum(0), anchor._reply_tokens(prompts)
            for prompt in prompts:
                anchor._distribution(prompt)
            ours, kl = self.reply_logprobs(prompts).sum(0), None
            if tokens == self._reply_tokens(prompts):
                pairs = (
                    (anchor._distribution(p), self.loaded().reply_distribution(p)) for p in prompts
                )
                kl = max(0.0, sum(_divergence(*pair) for pair in pairs) / len(tokens))
            return {"kl": kl, "perplexity_ratio": float(np.exp((theirs[0] - ours[0]) / theirs[1]))}

        if anchor.checkpoint.fingerprint == self.checkpoint.fingerprint:
            return {"kl": 0.0, "perplexity_ratio": 1.0}
        options = [anchor.checkpoint.fingerprint, prompts, code_digest(Path(__file__))]
        return dict(self._once("drift", options, compute))

    def generate(self, prompts: Sequence[Prompt], tokens: int, seed: int | None) -> list[str]:
        options = [prompts, tokens, seed]
        return list(
            self._once("text", options, lambda: self.loaded().generate(prompts, tokens, seed))
        )

    def top_tokens(self, direction: Floats, count: int) -> list[str]:
        options = [direction, count]
        return list(
            self._once("tokens", options, lambda: self.loaded().top_tokens(direction, count))
        )

    def vocabulary(self) -> list[str]:
        return list(self._once("vocabulary", None, lambda: self.loaded().vocabulary()))

    def describe(self) -> dict[str, Any]:
        def compute() -> dict[str, Any]:
            model = self.loaded()
            model.activations([ask("The engine checks itself on its first prompt.")])
            return model.describe()

        return dict(self._once("description", None, compute))
