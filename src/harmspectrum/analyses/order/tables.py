"""Order and fatigue."""

from harmspectrum.tables.columns import Table, flag, interval, notes, number, optional, share, text

_OUTCOME = text("What drifts: rating, distance, extreme or unsure")

TABLES = {
    "order_effects": Table(
        "analysis",
        "The change from a rater's first answer to their last",
        "outcome",
        outcome=_OUTCOME,
        estimate=number("The change"),
        p_value=share("Its p-value"),
        q_value=share("Corrected for false discoveries"),
        **interval(),
        std_error=optional(number("Its standard error")),
        df=optional(number("Satterthwaite's degrees of freedom")),
        converged=optional(flag("Whether the fit converged")),
    ),
    "order_curves": Table(
        "analysis",
        "Each outcome along the session",
        "outcome progress",
        outcome=_OUTCOME,
        progress=number("From the first answer, 0, to the last, 1"),
        mean=number("The outcome's mean there", nullable=True),
        std_error=number("Its standard error", nullable=True),
    ),
    "order_notes": notes("analysis", "order effects"),
}
