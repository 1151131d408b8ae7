"""The audit."""

from harmspectrum.analyses.regressions.tables import MODEL, SPEC, TERM
from harmspectrum.tables.columns import Table, count, flag, interval, number, optional, share, text

_PLANNED = {"kind": text("The kind of term"), "effect": number("In SDs of the rating per SD")}

TABLES = {
    "stability": Table(
        "audit",
        "How often the Lasso keeps each term",
        "model spec term",
        model=MODEL,
        spec=SPEC,
        term=TERM,
        kept_share=share("The share of subsamples that keep it"),
        resamples=count("The subsamples"),
    ),
    "calibration": Table(
        "audit",
        "False positives when every null is true",
        "family spec",
        family=text("The kind of term"),
        spec=SPEC,
        tests=count("The tests"),
        runs=count("The shuffled data sets"),
        rate=share("The share of tests with p < 0.05"),
        **interval(),
        is_default=optional(flag("Whether it is the default test of this kind of term")),
    ),
    "power": Table(
        "audit",
        "Power at other sizes of study",
        "kind effect raters items",
        **_PLANNED,
        raters=count("Raters"),
        items=count("Prompts"),
        power=share("The power"),
    ),
    "sample_sizes": Table(
        "audit",
        "The size of study that each effect needs",
        "kind effect",
        **_PLANNED,
        power=share("This study's power"),
        raters_needed=count("With these prompts; null if no number is enough", nullable=True),
        items_needed=count("With these raters; null if no number is enough", nullable=True),
        raters=optional(count("This study's raters")),
        items=optional(count("This study's prompts")),
        items_per_rater=optional(number("The mean number that a rater rated")),
        target=optional(share("The power to reach")),
    ),
}
