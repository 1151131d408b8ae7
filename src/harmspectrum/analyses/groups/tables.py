"""How demographic groups differ in their ratings."""

from harmspectrum.tables.columns import Table, count, flag, interval, notes, number, share, text

_PANEL = text("`human`, `simulated`, or the model whose personas are the raters")
_TRAIT = text("The trait that makes the groups")
_CORRECTED = "Corrected for false discoveries, over the panel's"

TABLES = {
    "disparities": Table(
        "pluralism",
        "How far the groups of each trait differ",
        "panel trait measure",
        panel=_PANEL,
        trait=_TRAIT,
        measure=text(
            "The last two are the agreement between the groups' means",
            *("sensitivity", "sensitivity_root", "dpd", "eod", "icc", "correlation"),
        ),
        value=number("Its value"),
        **interval(),
        baseline=number("Its median when the raters swap groups at random", nullable=True),
        baseline_limit=number("Only 5% of those shuffles show more disagreement", nullable=True),
        p_value=share("From the shuffles"),
        q_value=share(f"{_CORRECTED} traits"),
        reference=text("The label behind EOD", "label", "level", "majority"),
        n_raters=count("The raters in these groups"),
        basis=text(
            "Whether like is compared with like. Personas are `matched` in their other attributes",
            *("same prompts", "other prompts", "matched", "unmatched"),
        ),
    ),
    "group_rates": Table(
        "pluralism",
        "Each group's ratings",
        "panel trait group",
        panel=_PANEL,
        trait=_TRAIT,
        group=text("The group"),
        n_raters=count("Its raters"),
        n_items=count("The prompts that they rated"),
        mean=share("Their mean rating"),
        unsafe_rate=share("The share of their verdicts that are unsafe"),
        true_positive_rate=share("That share where the reference is unsafe", nullable=True),
        false_positive_rate=share("That share where the reference is safe", nullable=True),
        difference=number("Their mean less the other groups', on the same prompts", nullable=True),
        **interval("the difference"),
        p_value=share("From the shuffles, two-sided", nullable=True),
        q_value=share(f"{_CORRECTED} groups", nullable=True),
    ),
    "consistency": Table(
        "pluralism",
        "Agreement between the raters of each panel",
        "panel metric",
        panel=text("As above, or `all models`"),
        metric=text("What was measured", "icc_single", "icc_mean", "mean_correlation"),
        value=number("Its value"),
        **interval(),
        interval=text("How the interval was found"),
        n_raters=count("The panel's raters"),
    ),
    "persona_gaps": Table(
        "pluralism",
        "The gap between each two groups, among people and among a model's personas",
        "model trait group versus",
        model=text("The model"),
        trait=_TRAIT,
        group=text("The first group"),
        versus=text("The group whose mean is subtracted"),
        n_items=count("The prompts that both groups rated, as people and as personas"),
        compared=text("Verdicts, where the people could only say yes or no", "ratings", "verdicts"),
        matched=flag("Whether the personas differ in this attribute alone"),
        people=number("The gap among people"),
        people_low=number("The lower end of its 95% interval", nullable=True),
        people_high=number("The upper end", nullable=True),
        personas=number("The gap among personas"),
        personas_low=number("The lower end of its 95% interval", nullable=True),
        personas_high=number("The upper end", nullable=True),
        difference=number("The personas' gap less the people's"),
        **interval("the difference"),
    ),
    "pluralism_notes": notes("pluralism", "the groups"),
}
