"""The planted effects, and what was recovered."""

from harmspectrum.analyses.regressions.tables import TERM
from harmspectrum.tables.columns import Table, flag, interval, number, optional, text

TABLES = {
    "recovery": Table(
        "analysis",
        "Planted effects beside their estimates",
        "term kind",
        term=TERM,
        kind=text("The model that should find it"),
        planted=number("Its true size"),
        recovered=number("Its estimate", nullable=True),
        **interval(),
        covered=optional(flag("Whether the interval holds the truth")),
    ),
}
