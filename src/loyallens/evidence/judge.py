"""The judge of replies: a natural-language-inference model behind a cache of its own."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from loyallens.models.backend import Floats
from loyallens.models.cached import engine_digest
from loyallens.models.checkpoint import Source
from loyallens.models.shards import Cache
from loyallens.project import progress
from loyallens.project.fingerprint import digest

if TYPE_CHECKING:
    from loyallens.models.local.entailment import Entailment

log = logging.getLogger(__name__)


@cache
def _loaded(source: Source, device: str) -> "Entailment":
    progress.emit(task="judge: loading")
    from loyallens.models.local.entailment import Entailment

    log.info("loading the judge %s", source.location)
    return Entailment(source.folder(), source.location, device)


class Judge:
    def __init__(self, source: Source, cache_folder: Path, device: str = "auto") -> None:
        self._source, self._device = source, device
        key = digest([source.digest, device])
        self._cache = Cache(cache_folder / engine_digest() / f"judge-{key}", "judge")

    def entails(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (text, statement), the probability that the text says so."""

        def compute(batch: list[tuple[str, str]]) -> Floats:
            return _loaded(self._source, self._device).probabilities(batch)[:, None]

        return self._cache.arrays("judgements", pairs, compute).ravel()
