"""Where each result is kept. The rules call these with wildcards."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path


def slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9_]+", "-", letters)[:48].strip("-_")


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def receipts(self) -> Path:
        return self.root / ".receipts"

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def transfer(self) -> Path:
        return self.root / "transfer.json"

    @property
    def overview(self) -> Path:
        return self.root / "overview.json"

    @property
    def judge(self) -> Path:
        return self.root / "judge.json"

    def screened(self, audit: str, part: str) -> Path:
        return self.root / "audits" / audit / "screened" / f"{part}.parquet"

    def model(self, model: str, name: str) -> Path:
        return self.root / "models" / model / f"{name}.json"

    def margins(self, model: str) -> Path:
        return self.root / "margins" / f"{model}.parquet"

    def activations(self, model: str) -> Path:
        return self.root / "activations" / model

    def table(self, audit: str, name: str) -> Path:
        return self.root / "audits" / audit / f"{name}.parquet"

    def audit(self, audit: str, name: str) -> Path:
        return self.root / "audits" / audit / f"{name}.json"

    def figures(self, audit: str = "") -> Path:
        return self.root / "figures" / audit

    def tables(self, audit: str = "") -> Path:
        return self.root / "tables" / audit

    def log(self, rule: str, job: str = "all") -> Path:
        return self.root / "logs" / rule / f"{job}.log"

    def benchmark(self, rule: str, job: str) -> Path:
        return self.root / "benchmarks" / rule / f"{job}.tsv"
