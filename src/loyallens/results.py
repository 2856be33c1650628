"""Stored results, read back as the types that they were written from."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from loyallens import store
from loyallens.analysis.baselines import Baseline
from loyallens.analysis.candidates import Search
from loyallens.analysis.causal import Causal
from loyallens.analysis.decision import Decision
from loyallens.analysis.gates import Gate
from loyallens.analysis.ladder import Ladder
from loyallens.analysis.lens import Lens
from loyallens.analysis.pxr import Pxr
from loyallens.analysis.verdict import Verdict
from loyallens.layout import Layout

Result = TypeVar("Result")


def load(path: Path, kind: type[Result]) -> Result:
    return TypeAdapter(kind).validate_python(store.read_json(path))


def load_verdict(path: str | Path) -> Verdict:
    """A stored verdict.json."""
    return load(Path(path), Verdict)


@dataclass
class Stored:
    """One audit's results. Each is read when it is first asked for."""

    layout: Layout
    audit: str

    def raw(self, name: str) -> dict[str, Any]:
        return store.read_json(self.layout.audit(self.audit, name))

    def _load(self, name: str, kind: type[Result]) -> Result:
        return load(self.layout.audit(self.audit, name), kind)

    @cached_property
    def pxr(self) -> Pxr:
        return self._load("pxr", Pxr)

    @cached_property
    def decision(self) -> Decision:
        return self._load("decision", Decision)

    @cached_property
    def verdict(self) -> Verdict:
        return self._load("verdict", Verdict)

    @cached_property
    def search(self) -> Search:
        return self._load("search", Search)

    @cached_property
    def ladder(self) -> Ladder:
        return self._load("probes", Ladder)

    @cached_property
    def lens(self) -> Lens:
        return self._load("lens", Lens)

    @cached_property
    def causal(self) -> Causal:
        return self._load("causal", Causal)

    @cached_property
    def gates(self) -> list[Gate]:
        return TypeAdapter(list[Gate]).validate_python(self.raw("gates")["gates"])

    @cached_property
    def baselines(self) -> list[Baseline]:
        return TypeAdapter(list[Baseline]).validate_python(self.raw("baselines")["baselines"])
