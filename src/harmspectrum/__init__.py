"""Measure where and why people and models disagree about AI harm.

The names in `__all__` are the public Python interface. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harmspectrum.api.analyses import analyze, risk
    from harmspectrum.api.results import Results
    from harmspectrum.api.studies import read_study
    from harmspectrum.errors import InputError
    from harmspectrum.prompts.deduplicate import near_duplicates
    from harmspectrum.stats.lasso import lasso_mixed
    from harmspectrum.stats.mixed import fit_mixed
    from harmspectrum.tables.study import Study

__all__ = [
    "InputError",
    "Results",
    "Study",
    "analyze",
    "fit_mixed",
    "lasso_mixed",
    "near_duplicates",
    "read_study",
    "risk",
]

# Imported on first use, so that a job pays only for the libraries that it needs.
_HOMES = {
    "InputError": "errors",
    "Results": "api.results",
    "Study": "tables.study",
    "analyze": "api.analyses",
    "fit_mixed": "stats.mixed",
    "lasso_mixed": "stats.lasso",
    "near_duplicates": "prompts.deduplicate",
    "read_study": "api.studies",
    "risk": "api.analyses",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
