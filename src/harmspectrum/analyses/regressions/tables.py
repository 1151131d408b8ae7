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

MODEL = text("The regression", "null", "features", "traits", "trait_pairs", "trait_by_feature")
SPEC = text(
    "Its random effects; `published` is our reconstruction of PluriHarms'",
    "published",
    "crossed",
    "slopes",
)
TERM = text("The term; `a:b` is a product")
SELECTION = flag("Whether the Lasso chose the model's terms, which makes p-values optimistic")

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
        estimate=number("In SDs of the rating"),
        std_error=number("Its standard error"),
        p_value=share("Its p-value"),
        q_value=share("Corrected for false discoveries", nullable=True),
        df=number("Satterthwaite's degrees of freedom", nullable=True),
        **interval(),
        vif=number("The variance inflation factor", nullable=True),
        converged=flag("Whether the fit converged"),
        after_selection=SELECTION,
        selected=flag("Whether the Lasso kept this term"),
        is_default=flag("Whether this spec is the default test of the term"),
        variance_rater_slope=optional(number("Under `slopes`, of the feature's slope")),
        variance_item_slope=optional(number("Under `slopes`, of the trait's slope")),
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
