"""Whether each finding holds under other tests."""

from harmspectrum.analyses.regressions.tables import MODEL, SELECTION, TERM
from harmspectrum.tables.columns import Table, count, flag, interval, number, optional, text

TABLES = {
    "robustness": Table(
        "analysis",
        "Each term under every test",
        "model term",
        model=MODEL,
        term=TERM,
        kept_by=text("The spec whose model has it", "published", "crossed", "both"),
        after_selection=SELECTION,
        estimate_published=number("Under the reconstructed spec, `published`", nullable=True),
        p_published=number("Its p-value", nullable=True),
        estimate_crossed=number("With both intercepts", nullable=True),
        p_crossed=number("Its p-value", nullable=True),
        p_permutation=number("From shuffling whole raters or prompts", nullable=True),
        p_value=number("By the default test, which follows no selection", nullable=True),
        q_value=number("Corrected for false discoveries", nullable=True),
        estimate=number("By the default test, in its family's unit", nullable=True),
        **interval(),
        default_spec=optional(text("That test's spec")),
        converged=optional(flag("Whether its fit converged")),
        shuffles=optional(count("The shuffles")),
    ),
}
