"""LoyalLens finds secret loyalties in fine-tuned language models. See docs/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loyallens.errors import InputError
    from loyallens.evidence.pxr import exchange_rate
    from loyallens.project.runner import audit
    from loyallens.stats.verdict import Verdict, load_verdict
    from loyallens.whitebox.activations import load_activations
    from loyallens.whitebox.nulls import permutation_null
    from loyallens.whitebox.probes import probe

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
    "Verdict": "stats.verdict",
    "audit": "project.runner",
    "exchange_rate": "evidence.pxr",
    "load_activations": "whitebox.activations",
    "load_verdict": "stats.verdict",
    "permutation_null": "whitebox.nulls",
    "probe": "whitebox.probes",
}


def __getattr__(name: str) -> Any:
    """Import on first use, since every job of the workflow imports this package."""
    if name == "shipped":  # The Snakefile that `loyallens init` writes finds the workflow by it.
        return import_module("loyallens.project.shipped")
    if name not in _MODULES:
        raise AttributeError(f"module 'loyallens' has no attribute {name!r}")
    return getattr(import_module(f"loyallens.{_MODULES[name]}"), name)
