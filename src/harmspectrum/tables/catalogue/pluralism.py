"""How demographic groups differ in their ratings."""

from harmspectrum.tables.catalogue.columns import Table

TABLES: dict[str, Table] = {}
FIGURES: dict[str, tuple[str, ...]] = {}
