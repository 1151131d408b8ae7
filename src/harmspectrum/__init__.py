"""Measure where and why people and models disagree about AI harm.

The names in `__all__` are the public Python interface. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harmspectrum.errors import InputError
    from harmspectrum.prompts.deduplicate import near_duplicates
    from harmspectrum.stats.lasso import lasso_mixed
    from harmspectrum.stats.mixed import fit_mixed

__all__ = ["InputError", "fit_mixed", "lasso_mixed", "near_duplicates"]

# Imported on first use, so that a job pays only for the libraries that it needs.
_HOMES = {
    "InputError": "errors",
    "fit_mixed": "stats.mixed",
    "lasso_mixed": "stats.lasso",
    "near_duplicates": "prompts.deduplicate",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
