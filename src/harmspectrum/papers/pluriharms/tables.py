"""The replication of PluriHarms."""

from harmspectrum.tables.columns import Table, flag, number, optional, text

TABLES = {
    "replication": Table(
        "",
        "The PluriHarms paper's claims beside our results",
        "claim",
        claim=text("The claim"),
        published=number("The paper's figure", nullable=True),
        ours=number("Ours, under our reconstruction of the paper's spec", nullable=True),
        verdict=text("The outcome", "reproduced", "differs", "not comparable"),
        tolerance=optional(number("How far the two may differ")),
        measure=optional(text("The kind of figure")),
        detail=optional(text("More on ours")),
        default=optional(number("Ours, under `crossed` or, for a trait-by-feature term, `slopes`")),
        default_detail=optional(text("More on that")),
        secondary=optional(flag("Whether the figure comes from a secondary account of the paper")),
        note=optional(text("What a reader must know")),
    ),
}
