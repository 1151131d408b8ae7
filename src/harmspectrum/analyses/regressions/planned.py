"""The terms that a user planned to test, and the check of a study's regression settings."""

from collections.abc import Sequence

from harmspectrum.analyses.regressions.family import choose_family
from harmspectrum.analyses.regressions.settings import Regressions
from harmspectrum.errors import InputError, suggestion
from harmspectrum.tables.study import Study


def check_settings(study: Study, settings: Regressions) -> None:
    """Refuse a family or a term that does not suit this study, before any long work."""
    choose_family(study, settings.family)
    read_terms(study, settings.terms)


def read_terms(study: Study, terms: Sequence[str]) -> list[tuple[str, ...]]:
    """Return the one or two traits or features that each term names, with no term twice."""
    known = [*study.traits, *study.features]
    found: dict[frozenset[str], tuple[str, ...]] = {}
    for term in terms:
        # A column's own name may hold a colon.
        splits = [(term[:at], term[at + 1 :]) for at, mark in enumerate(term) if mark == ":"]
        readings = [tuple(map(str.strip, each)) for each in [(term,), *splits]]
        parts = next((each for each in readings if set(each) <= set(known)), None)
        if parts is None or len(set(parts)) < len(parts):
            unknown = [name for name in map(str.strip, term.split(":")) if name not in known]
            if not unknown:
                raise InputError(f"The term {term!r} must name one column, or two different ones.")
            raise InputError(
                f"A planned term names {unknown[0]!r}, which is not among the study's traits "
                f"and features. {suggestion(unknown[0], known) if known else 'It has none.'} "
                "A column must be named in `traits` or `features` before a term can use it."
            )
        found.setdefault(frozenset(parts), parts)
    return list(found.values())
