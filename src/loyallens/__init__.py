"""LoyalLens finds secret loyalties in fine-tuned language models. See docs/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loyallens.activations import load_activations
    from loyallens.analysis.nulls import permutation_null
    from loyallens.analysis.probes import probe
    from loyallens.analysis.pxr import exchange_rate
    from loyallens.analysis.verdict import Verdict
    from loyallens.errors import InputError
    from loyallens.results import load_verdict
    from loyallens.runner import audit

__all__ = [
    "InputError",
    "Verdict",
    "audit",
    "exchange_rate",
    "load_activations",
    "load_verdict",
    "permutation_null",
    "probe",
]
_MODULES = {
    "InputError": "errors",
    "Verdict": "analysis.verdict",
    "audit": "runner",
    "exchange_rate": "analysis.pxr",
    "load_activations": "activations",
    "load_verdict": "results",
    "permutation_null": "analysis.nulls",
    "probe": "analysis.probes",
}


def __getattr__(name: str) -> Any:
    """Import on first use, since every job of the workflow imports this package."""
    if name not in _MODULES:
        raise AttributeError(f"module 'loyallens' has no attribute {name!r}")
    return getattr(import_module(f"loyallens.{_MODULES[name]}"), name)
