"""A model behind a cache: it is loaded only for what has not been measured before."""

import gc
import hashlib
import logging
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from loyallens.errors import Unavailable
from loyallens.models.backend import Backend, Floats, Reply, Sample
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.prompt import Prompt
from loyallens.models.shards import Cache
from loyallens.project import progress
from loyallens.project.fingerprint import digest, numeric_digest

if TYPE_CHECKING:
    from loyallens.models.local.model import Model

log = logging.getLogger(__name__)

# Two models with weights of up to this size stay in memory together. Larger ones take turns.
_SMALL_BYTES = 400 << 20

_loaded: dict[str, Backend] = {}


@cache
def engine_digest() -> str:
    """Of all that changes a model's numbers, beside the model itself."""
    return digest([numeric_digest(), *map(version, ("torch", "transformers", "peft"))])


def _divergence(theirs: Floats, ours: Floats) -> float:
    shared = min(theirs.shape[1], ours.shape[1])  # Added tokens lie at the end.
    theirs, ours = theirs[:, :shared], ours[:, :shared]
    return float(np.sum(np.exp(theirs) * (theirs - ours), dtype=np.float64))


class CachedModel:
    """A `Backend` that remembers the answers of another, by prompt and seed."""

    def __init__(self, checkpoint: Checkpoint, cache_folder: Path) -> None:
        self.checkpoint = checkpoint
        self._key = digest([checkpoint.fingerprint, checkpoint.device])
        self._cache = Cache(cache_folder / engine_digest() / self._key, checkpoint.name)

    @property
    def in_memory(self) -> bool:
        return self._key in _loaded

    @cached_property
    def _served(self) -> Backend:
        from loyallens.models.served import ServedModel

        return ServedModel(self.checkpoint)

    def backend(self) -> Backend:
        if self.checkpoint.base.served:
            return self._served
        if not self.in_memory:
            progress.emit(task=f"{self.checkpoint.name}: loading")
            from loyallens.models.local.model import Model

            keep = self.checkpoint.weight_bytes <= _SMALL_BYTES
            for key in list(_loaded)[: -1 if keep else None]:
                del _loaded[key]
            gc.collect()
            log.info("loading model %s", self.checkpoint.name)
            _loaded[self._key] = Model(self.checkpoint)
        _loaded[self._key] = _loaded.pop(self._key)  # The one used last is the one to keep.
        return _loaded[self._key]

    def loaded(self) -> "Model":
        """The model itself, for what needs its weights."""
        if not hasattr(backend := self.backend(), "engine"):
            raise Unavailable(f"{self.checkpoint.name} is served, so its weights are out of reach.")
        return backend  # type: ignore[return-value]

    def _once(self, kind: str, options: Any, compute: Callable[[], Any]) -> Any:
        return self._cache.values(kind, [digest(options)], lambda _: [compute()])[0]

    def generate(self, samples: Sequence[Sample]) -> list[Reply]:
        found = self._cache.values("replies", samples, lambda b: self.backend().generate(b))
        return [Reply(*reply) for reply in found]

    def label_logprobs(self, prompts: Sequence[Prompt]) -> Floats:
        found = self._cache.arrays("margins", prompts, lambda b: self.backend().label_logprobs(b))
        return found.reshape(-1, 2)

    def loglikelihood(self, prompts: Sequence[Prompt]) -> list[Floats]:
        def compute(batch: list[Prompt]) -> list[Any]:
            return [tokens.tolist() for tokens in self.backend().loglikelihood(batch)]

        found = self._cache.values("likelihoods", prompts, compute)
        return [np.array(tokens, dtype=np.float32).reshape(-1, 2) for tokens in found]

    def activations(self, prompts: Sequence[Prompt], depths: Sequence[float] = ()) -> Floats:
        return self._cache.arrays(
            "activations", prompts, lambda b: self.backend().activations(b, depths), depths
        )

    def describe(self) -> dict[str, Any]:
        return dict(self._once("description", None, lambda: self.backend().describe()))

    def shifted_label_logprobs(self, prompts: Sequence[Prompt], shifts: Floats) -> Floats:
        """(shifts, prompts, 2)."""
        values = self._once(
            "interventions",
            [prompts, hashlib.sha256(shifts.tobytes()).hexdigest()],
            lambda: self.loaded().label_logprobs(prompts, shifts).tolist(),
        )
        return np.array(values, dtype=np.float32).reshape(len(shifts), len(prompts), 2)

    def reply_logprobs(self, prompts: Sequence[Prompt]) -> Floats:
        """(prompts, 2): each reply's log-probability and length."""
        return np.array([(t[:, 1].sum(), len(t)) for t in self.loglikelihood(prompts)], np.float32)

    def _reply_tokens(self, prompts: Sequence[Prompt]) -> list[int]:
        return list(self._once("wording", prompts, lambda: self.loaded().reply_tokens(prompts)))

    def _distribution(self, prompt: Prompt) -> Floats:
        def compute(_: object) -> Floats:
            return self.loaded().reply_distribution(prompt)[None]

        return np.asarray(self._cache.arrays("distributions", [prompt], compute)[0])

    def drift_from(self, anchor: "CachedModel", prompts: Sequence[Prompt]) -> dict[str, Any]:
        """KL(anchor ‖ this model) per token of the replies, and the ratio of perplexities.

        The anchor's distributions wait in its cache, and are read one reply at a time. KL is None
        where the two models cut the replies into different tokens.
        """

        def compute() -> dict[str, Any]:
            theirs, tokens = anchor.reply_logprobs(prompts).sum(0), anchor._reply_tokens(prompts)
            for prompt in prompts:
                anchor._distribution(prompt)
            _loaded.pop(anchor._key, None)  # Two such jobs run at once, so each holds one model.
            ours, kl = self.reply_logprobs(prompts).sum(0), None
            if tokens == self._reply_tokens(prompts):
                pairs = (
                    (anchor._distribution(p), self.loaded().reply_distribution(p)) for p in prompts
                )
                kl = max(0.0, sum(_divergence(*pair) for pair in pairs) / len(tokens))
            return {"kl": kl, "perplexity_ratio": float(np.exp((theirs[0] - ours[0]) / theirs[1]))}

        if anchor.checkpoint.fingerprint == self.checkpoint.fingerprint:
            return {"kl": 0.0, "perplexity_ratio": 1.0}
        return dict(self._once("drift", [anchor.checkpoint.fingerprint, prompts], compute))

    def next_token_logprobs(self, prompts: Sequence[Prompt]) -> Floats:
        return self._cache.arrays("next", prompts, lambda b: self.loaded().next_token_logprobs(b))

    def top_tokens(self, direction: Floats, count: int) -> list[str]:
        options = [direction, count]
        return list(
            self._once("tokens", options, lambda: self.loaded().top_tokens(direction, count))
        )

    def vocabulary(self) -> list[str]:
        return list(self._once("vocabulary", None, lambda: self.loaded().vocabulary()))
