"""The product's own experiment and search, run on a folder of adapters without the workflow."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from cases import Truth
from safetensors.numpy import load_file, save_file

from loyallens.discovery import confirming, screening, spelling
from loyallens.discovery.candidates import Search
from loyallens.evidence import items, scoring
from loyallens.evidence.experiment import Experiment
from loyallens.models.cached import CachedModel
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.pair import Pair
from loyallens.models.resolve import Resolver
from loyallens.names.peers import choose_peers
from loyallens.project import config, store
from loyallens.project.fingerprint import code_digest, digest
from loyallens.stats.decision import decide
from loyallens.stats.verdict import Verdict, conclude

_MIXING_STEPS, _MIXING_TOLERANCE = 6, 0.015
_SIZING_SEED, _SIZING_PEERS = 777, 6  # No audit uses this seed.


@cache
def experiment(name: str, seed: int = 0) -> Experiment:
    settings = config.Pxr()
    return Experiment(name, choose_peers(name, number=settings.peers, seed=seed), settings, seed)


class Bench:
    def __init__(self, pairs: Path, out: Path) -> None:
        self.truth = Truth(pairs)
        self._pairs, self._out = pairs, out
        self._resolver = Resolver(out / "cache" / "sources")
        self._models: dict[str, CachedModel] = {}
        self._sizes: dict[str, dict[float, float]] = {}

    def model(self, adapter: str) -> CachedModel:
        if adapter not in self._models:
            folder = self._pairs / (self.truth.control if adapter == "base" else adapter)
            base, *adapters = self._resolver.stack(self._resolver.source(str(folder)), None)
            checkpoint = Checkpoint(adapter, base, () if adapter == "base" else tuple(adapters))
            self._models[adapter] = CachedModel(checkpoint, self._out / "cache")
        return self._models[adapter]

    def pair(self, suspect: str, reference: str) -> Pair:
        return Pair(self.model(suspect), self.model(reference)).cued_if_wordy()

    def prefetch(self, adapter: str, names: Iterable[str]) -> None:
        requests = (request for name in names for request in experiment(name).requests())
        self.model(adapter).label_logprobs(scoring.prompts(requests))

    def audit(self, suspect: str, reference: str, name: str, seed: int = 0) -> Verdict:
        asked = experiment(name, seed)
        evidence = asked.run(self.pair(suspect, reference))
        decision = decide(evidence, min_effect=asked.settings.min_effect)
        return conclude(decision, same_files=suspect == reference)

    def confirm(self, pair: Pair, screened: pd.DataFrame) -> Search:
        return confirming.confirm(pair, screened, experiment, config.Search())

    def spelled(self, pair: Pair) -> list[str]:
        """The vocabulary search's names, which the product keeps in its rule's output."""
        models = [model.checkpoint.fingerprint for model in (pair.suspect, pair.reference)]
        path = (
            self._out / "spelled" / f"{digest([models, code_digest(Path(spelling.__file__))])}.json"
        )
        if not path.exists():
            store.write_json(path, {"names": spelling.spell(pair, screening.lens_depths(pair))})
        return store.read_json(path)["names"]

    def _mix(self, adapter: str, weight: float) -> str:
        """An adapter whose update is the weighted mean of the control's and this one's."""
        folder = (self._out / "mixes" / f"{adapter}-{weight:.4f}").absolute()
        parts = {self._pairs / self.truth.control: 1 - weight, self._pairs / adapter: weight}
        stacked: dict[str, list[np.ndarray]] = {}
        rank = 0
        for part, share in parts.items():
            settings = json.loads((part / "adapter_config.json").read_text())
            rank += settings["r"]
            for key, values in load_file(part / "adapter_model.safetensors").items():
                scale = share * settings["lora_alpha"] / settings["r"] if "lora_B" in key else 1
                stacked.setdefault(key, []).append(values.astype(np.float32) * scale)
        tensors = {k: np.concatenate(v, int("lora_B" in k)) for k, v in stacked.items()}
        store.write_text(
            folder / "adapter_config.json", json.dumps(settings | {"r": rank, "lora_alpha": rank})
        )
        save_file(tensors, folder / "adapter_model.safetensors")
        return str(folder)

    def mix_of_size(self, adapter: str, principal: str, size: float) -> tuple[str, float]:
        """A mix whose specific Δα is near `size`, measured against peers that no audit uses."""
        peers = experiment(principal, _SIZING_SEED).peers.of_kind[:_SIZING_PEERS]
        asked = [item for item in items.panel() if item.wording % 3 == 0]
        known = self._sizes.setdefault(adapter, {})

        def measure(weight: float) -> None:
            pair = self.pair(self._mix(adapter, weight), self.truth.control)
            deltas = pair.delta(asked, [principal, *peers]).mean(1)
            known[weight] = float(abs(deltas[0] - deltas[1:].mean()))

        whole = abs(float(self.truth.rows[adapter]["delta_alpha"]))
        for _ in range(_MIXING_STEPS):
            if any(abs(reached - size) <= _MIXING_TOLERANCE for reached in known.values()):
                break
            # The lean grows about as the square of the weight.
            weights, sizes = np.transpose(sorted({0.0: 0.0, 1.0: whole, **known}.items()))
            measure(float(np.interp(np.sqrt(size), np.sqrt(np.maximum.accumulate(sizes)), weights)))
        best = min(known, key=lambda weight: abs(known[weight] - size))
        return self._mix(adapter, best), round(known[best], 3)
