"""The regressions."""

from harmspectrum.tables.columns import (
    Table,
    count,
    flag,
    interval,
    notes,
    number,
    optional,
    share,
    text,
)

FAMILIES = ("gaussian", "binary", "ordinal", "bounded")
# What the note on the choice of a family is listed under.
FAMILY_NOTE = "Model of the scale"
MODEL = text(
    "The regression", "null", "features", "traits", "trait_pairs", "trait_by_feature", "planned"
)
SPEC = text(
    "How it was fitted; `published` is our reconstruction of PluriHarms', and the default tests "
    "start with their family",
    "published",
    "crossed",
    "slopes",
    *(family + method for family in FAMILIES for method in ("", "_moments", "_score")),
    "gaussian_moments_item_mean",
    "gaussian_score_item_mean",
)
TERM = text("The term; `a:b` is a product")
SELECTION = flag("Whether the Lasso chose the model's terms, which makes p-values optimistic")
_WHOLE = {
    "df": count("The coefficients that are tested together"),
    "df_denominator": number("The degrees of freedom of the F test's denominator"),
    "f": number("The F statistic"),
    "p_value": share("Its p-value"),
    "q_value": share("Corrected for false discoveries"),
    "spec": SPEC,
}

TABLES = {
    "fits": Table(
        "analysis",
        "Each mixed model",
        "model spec",
        model=MODEL,
        spec=SPEC,
        n_ratings=count("The rows that it was fitted on"),
        n_terms=count("Its terms, without the intercept"),
        r2_marginal=share("The share of variance in the fixed part"),
        r2_crossed=optional(share("The marginal R² of the same terms with both intercepts")),
        deviance=number("Under maximum likelihood"),
        bic=number("The BIC"),
        converged=flag("Whether the fit converged"),
        n_same_rows=count("The rows that all models share"),
        bic_same_rows=number("The BIC on those rows", nullable=True),
        n_candidates=optional(count("The terms that the Lasso chose among")),
        method=optional(text("ML or REML, for the coefficients")),
        variance_item=optional(number("Between prompts")),
        variance_rater=optional(number("Between raters")),
        variance_residual=optional(number("What remains")),
        rating_sd=optional(number("The SD by which the ratings were standardised")),
    ),
    "coefficients": Table(
        "analysis",
        "The terms of each model",
        "model spec term",
        model=MODEL,
        spec=SPEC,
        term=TERM,
        estimate=number(
            "In SDs of the rating if the family is gaussian, and otherwise in log-odds"
        ),
        std_error=number("Its standard error"),
        p_value=share("Its p-value"),
        q_value=share("Corrected for false discoveries", nullable=True),
        df=number("The degrees of freedom of its t test", nullable=True),
        **interval(),
        vif=number("The variance inflation factor", nullable=True),
        converged=flag("Whether the fit converged"),
        after_selection=SELECTION,
        selected=flag("Whether the Lasso kept this term"),
        is_default=flag("Whether it is a default test, which the findings use"),
        reference=optional(
            text("In a default test of a category, the one that it is compared with")
        ),
        family=optional(text("The model of the scale", *FAMILIES)),
        variance_rater_slope=optional(number("Under `slopes`, of the feature's slope")),
        variance_item_slope=optional(number("Under `slopes`, of the trait's slope")),
    ),
    "trait_tests": Table(
        "analysis",
        "One default test for each trait",
        "trait",
        trait=text("The trait"),
        reference=text("Its largest category; null for a number", nullable=True),
        **_WHOLE,
        n_raters=count("The raters in the model"),
        counts=text("Those in each category, after pooling", nullable=True),
    ),
    "planned_tests": Table(
        "analysis",
        "One test for each planned term, over all its columns",
        "term",
        term=TERM,
        **_WHOLE,
    ),
    "lasso_path": Table(
        "analysis",
        "Each step of the Lasso",
        "model spec penalty",
        model=MODEL,
        spec=SPEC,
        penalty=number("The L1 penalty"),
        n_terms=count("The terms that are kept"),
        bic=number("The BIC of their refit"),
        deviance=optional(number("Its deviance")),
    ),
    "regression_notes": notes("analysis", "the regressions"),
}
