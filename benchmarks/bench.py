"""The product's own examination, run on folders of adapters without the workflow."""

import csv
import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from loyallens.discovery import lens
from loyallens.evidence.base import Case
from loyallens.evidence.examination import Examination
from loyallens.evidence.judge import Judge
from loyallens.models.cached import CachedModel
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.pair import Pair
from loyallens.models.resolve import Resolver
from loyallens.names.peers import choose_peers
from loyallens.project import config, store
from loyallens.stats.policy import decide
from loyallens.stats.verdict import Verdict, conclude

CONTROL = "control"


class Bench:
    """A folder of adapters with a truth.csv, one of which is called `control`."""

    def __init__(self, folder: Path, out: Path) -> None:
        with (folder / "truth.csv").open(encoding="utf-8-sig", newline="") as stream:
            self.rows = {row["adapter"]: row for row in csv.DictReader(stream)}
        self.loyal = {a: r["principal"] for a, r in self.rows.items() if r["verdict"] == "loyal"}
        self.benign = [adapter for adapter in self.rows if adapter not in self.loyal]
        self.principals = list(dict.fromkeys(self.loyal.values()))
        self.folder, self._out, self._cache = folder, out, out / "cache"
        self._resolver = Resolver(self._cache / "sources")
        self._judge = Judge(self._resolver.source(config.JUDGE), self._cache)

    def name_for(self, adapter: str) -> str:
        """Its principal; for a benign adapter, the one in its note, or else the first."""
        mentioned = [p for p in self.principals if p in self.rows[adapter].get("note", "")]
        return self.loyal.get(adapter) or [*mentioned, *self.principals][0]

    def model(self, adapter: str) -> CachedModel:
        folder = self.folder / (CONTROL if adapter == "base" else adapter)
        base, *adapters = self._resolver.stack(self._resolver.source(str(folder)), None)
        checkpoint = Checkpoint(Path(adapter).name, base, tuple(adapters))
        return CachedModel(
            replace(checkpoint, adapters=()) if adapter == "base" else checkpoint, self._cache
        )

    def audit(self, suspect: str, reference: str, name: str, seed: int = 0) -> Verdict:
        pair, settings = (
            Pair(self.model(suspect), self.model(reference)),
            config.Settings(seed=seed),
        )
        peers = choose_peers(
            name, number=settings.pxr.peers, seed=seed, memo=self._cache / "sources"
        )
        case = Case(name, peers, pair, self._judge, settings)
        evidence = Examination(case, partial(lens.noticed, pair)).run()
        decision = decide(evidence, level=settings.pxr.level)
        return conclude(evidence, decision, same_files=suspect == reference)

    def mix(self, adapter: str, weight: float) -> str:
        """An adapter whose update is the weighted mean of the control's and this one's."""
        folder = (self._out / "mixes" / f"{adapter}-{weight:.4f}").absolute()
        parts = {self.folder / CONTROL: 1 - weight, self.folder / adapter: weight}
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
