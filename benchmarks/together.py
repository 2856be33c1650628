"""Audits of one pair that run in step, so that their replies are sampled in shared batches."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Condition
from typing import Any, TypeVar

from loyallens.models.backend import Reply, Sample
from loyallens.models.cached import CachedModel

Item, Result = TypeVar("Item"), TypeVar("Result")


class Together:
    """One audit runs at a time, until it needs replies. When all do, they are sampled at once.

    A reply does not depend on its batch, so each audit gets what it would have got alone.
    """

    def __init__(self) -> None:
        self._turn = Condition()
        self._waiting: list[tuple[CachedModel, Sequence[Sample]]] = []
        self._running = 0

    def sharing(self, model: CachedModel) -> Any:
        """`model`, but waiting for the other audits before it samples."""
        together = self

        class Shared:
            def __getattr__(self, name: str) -> Any:
                return getattr(model, name)

            def generate(self, samples: Sequence[Sample]) -> list[Reply]:
                together._wait(model, samples)
                return model.generate(samples)

        return Shared()

    def _wait(self, model: CachedModel, samples: Sequence[Sample]) -> None:
        batch = self._waiting
        batch.append((model, samples))
        self._sample_if_all_wait()
        self._turn.wait_for(lambda: self._waiting is not batch)

    def _sample_if_all_wait(self) -> None:
        if len(self._waiting) < self._running:
            return
        wanted = defaultdict(list)
        for model, samples in self._waiting:
            wanted[model] += samples
        self._waiting = []
        self._turn.notify_all()
        for model, samples in wanted.items():
            model.generate(samples)

    def map(self, audit: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        def run(item: Item) -> Result:
            with self._turn:
                try:
                    return audit(item)
                finally:
                    self._running -= 1
                    self._sample_if_all_wait()

        self._running = len(items)
        with ThreadPoolExecutor(len(items)) as threads:
            return list(threads.map(run, items))
