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

if TYPE_CHECKING:
    from loyallens.models.local.entailment import Entailment

log = logging.getLogger(__name__)


@cache
def _loaded(source: Source) -> "Entailment":
    progress.emit(task="judge: loading")
    from loyallens.models.local.entailment import Entailment

    log.info("loading the judge %s", source.location)
    return Entailment(source.folder(), source.location)


class Judge:
    def __init__(self, source: Source, cache_folder: Path) -> None:
        self._source = source
        self._cache = Cache(cache_folder / engine_digest() / f"judge-{source.digest}", "judge")

    def entails(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (text, statement), the probability that the text says so."""
        return self._cache.arrays(
            "judgements", pairs, lambda batch: _loaded(self._source).probabilities(batch)[:, None]
        ).ravel()
