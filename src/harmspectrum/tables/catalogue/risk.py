"""SHARP's risk profiles."""

from harmspectrum.tables.catalogue.columns import Table

TABLES: dict[str, Table] = {}
FIGURES: dict[str, tuple[str, ...]] = {}
