"""The building of a study, and the analyses of its ratings."""

from collections.abc import Iterator

import pandas as pd

from harmspectrum.report.findings.wording import joined
from harmspectrum.report.labels import FAMILIES, Labels
from harmspectrum.report.results import Results


def findings(results: Results, labels: Labels) -> list[str]:
    tables = results.tables
    if "fits" not in tables:
        return []
    if "recovery" in tables:
        return [_curation(tables), _recovery(tables["recovery"])]
    # A fit that did not converge is in the tables, marked, but makes no headline.
    fits = tables["fits"][tables["fits"]["converged"]]
    return [
        *([_curation(tables)] if "curated" in tables else []),
        *_screening(tables.get("quality")),
        *_replication(tables.get("replication")),
        *_agreement(tables["agreement"].set_index("metric"), tables["decomposition"]),
        *_features(fits, tables["coefficients"], labels),
        *_traits(fits, tables["coefficients"], labels),
        *_interactions(tables["robustness"], labels),
        *_calibration(tables.get("calibration")),
        *_benchmark(tables.get("scores")),
    ]


def _screening(quality: pd.DataFrame | None) -> Iterator[str]:
    if quality is not None:
        screened = quality.loc[~quality["state"].isin(["declined", "withdrawn"]), "included"]
        yield f"People who passed the screening: {screened.sum():,} of {len(screened):,}."


def _replication(table: pd.DataFrame | None) -> Iterator[str]:
    if table is not None:
        table = table[table["measure"] != "false_positives"]
        counts = table["verdict"].value_counts()
        yield (
            "Under our reconstruction of the paper's models, which we inferred from its figures, "
            f"{counts.get('reproduced', 0)} of {len(table)} claims are reproduced and "
            f"{counts.get('differs', 0)} differ. {table['secondary'].sum()} of the {len(table)} "
            "are second-hand: they come from accounts of the paper, not from its text."
        )


def _agreement(agreement: pd.DataFrame, decomposition: pd.DataFrame) -> Iterator[str]:
    def estimate(metric: str) -> str:
        value, low, high = agreement.loc[metric, ["value", "ci_low", "ci_high"]]
        return f"{value:.3f} (95% interval {low:.2f} to {high:.2f})"

    if "spearman_level" in agreement.index:
        yield (
            "Mean ratings and intended harm levels have a Spearman correlation of "
            f"{estimate('spearman_level')}."
        )
    if "krippendorff_alpha" in agreement.index:
        yield f"Raters agree with a Krippendorff's alpha of {estimate('krippendorff_alpha')}."
    if "test_retest" in agreement.index:
        yield f"A rater's repeats agree with an alpha of {estimate('test_retest')}."
    if len(decomposition):
        share = decomposition.set_index("source")["share"]
        yield (
            f"The prompt explains {share['item']:.0%} of the variance and the rater "
            f"{share['rater']:.0%}. The residual, {share['residual']:.0%}, is noise and the way "
            "that a particular rater saw a particular prompt."
            + f" The design is too unbalanced to assign the other {share['shared']:.0%} to either."
            * bool(abs(share["shared"]) >= 0.02)
        )


def _named(terms: pd.DataFrame, labels: Labels) -> str:
    rows = terms.sort_values("p_value").itertuples()
    return joined([f"{labels(row.term)} ({row.estimate:+.2f})" for row in rows])


def _features(fits: pd.DataFrame, coefficients: pd.DataFrame, labels: Labels) -> Iterator[str]:
    fit = fits[fits["model"] == "features"].set_index("spec")
    if {"published", "crossed"} <= set(fit.index):
        kept = coefficients.query("model == 'features' and spec == 'crossed' and selected")
        published, crossed = fit.loc["published"], fit.loc["crossed"]
        same_terms = published["r2_crossed"]
        yield (
            f"Features of the prompt have a marginal R² of {published['r2_marginal']:.3f} under "
            f"the reconstructed spec, with {published['n_terms']} kept"
            + (
                f", and of {same_terms:.3f} with the same terms and an intercept for each prompt. "
                if published["n_terms"] and pd.notna(same_terms)
                else ". "
            )
            + f"When it chooses with both intercepts, the Lasso keeps {len(kept) or 'none'}"
            + (f" (R² {crossed['r2_marginal']:.3f}): {_named(kept, labels)}." if len(kept) else ".")
        )


def _traits(fits: pd.DataFrame, coefficients: pd.DataFrame, labels: Labels) -> Iterator[str]:
    terms = coefficients.query("model == 'traits' and term != 'intercept'")
    published, crossed = (terms[terms["spec"] == spec] for spec in ("published", "crossed"))
    if fits["model"].eq("traits").sum() < 2 or published.empty or crossed.empty:
        return
    r2 = fits.set_index(["model", "spec"]).at[("traits", "published"), "r2_marginal"]
    significant = crossed[crossed["p_value"] < 0.05]
    yield (
        f"Traits of the rater have a marginal R² of {r2:.4f}. The reconstructed spec treats one "
        f"person's ratings as independent, and gives p < 0.05 for "
        f"{published['p_value'].lt(0.05).sum()} of {len(published)}. Once each rater has an "
        f"intercept, that holds for {len(significant) or 'none'}"
        + (f": {_named(significant, labels)}" if len(significant) else "")
        + f". After a false-discovery correction it holds for "
        f"{crossed['q_value'].lt(0.05).sum() or 'none'}. An effect that these raters cannot "
        "settle is not thereby shown to be absent."
    )


def _interactions(robustness: pd.DataFrame, labels: Labels) -> Iterator[str]:
    terms = robustness.query("model == 'trait_by_feature'").dropna(subset="p_value")
    terms = terms[terms["converged"].astype(bool)] if len(terms) else terms
    if len(terms):
        held = terms[terms["q_value"] < 0.05]
        yield (
            f"Trait-by-feature terms kept by the Lasso: {len(terms)}. With random slopes, p is "
            f"under 0.05 for {terms['p_value'].lt(0.05).sum() or 'none'}, but these p-values come "
            "after selection. Corrected for every term that was considered, q is under 0.05 for "
            + (f"{len(held)}: {_named(held, labels)}." if len(held) else "none.")
        )


def _calibration(table: pd.DataFrame | None) -> Iterator[str]:
    if table is None:
        return
    rates = table.assign(default=table["spec"] != "published").set_index(["family", "default"])[
        "rate"
    ]
    parts = [
        f"{rates[family, False]:.0%} and {rates[family, True]:.0%} for {FAMILIES[family].lower()}"
        for family in ("traits", "features", "trait_by_feature")
        if {(family, False), (family, True)} <= set(rates.index)
    ]
    if parts:
        yield (
            "When the data are shuffled so that no effect exists, a sound test reports one 5% of "
            f"the time. The reconstructed specs and the default tests do so at {'; '.join(parts)}."
        )


def _benchmark(scores: pd.DataFrame | None) -> Iterator[str]:
    if scores is None:
        return
    mae = scores.query("alignment == 'individual'").set_index(["method", "information"])["mae"]
    knowing = {
        "text": "its text",
        "features": "its level and features too",
        "peers": "the others' ratings of it too",
    }
    parts = [
        f"{mae['personalised', key]:.3f} from {words}"
        for key, words in knowing.items()
        if ("personalised", key) in mae
    ]
    if parts:
        yield (
            "Our predictor misses a rater's rating of an unseen prompt by "
            f"{joined(parts)}. The rater's own median misses by {mae['rater_median'].min():.3f}."
        )


def _curation(tables: dict[str, pd.DataFrame]) -> str:
    comparison = tables["curation_comparison"].set_index("method")
    divergence, bound = comparison["divergence"], comparison.get("lower_bound")
    baselines = {"greedy": "a greedy pick", "random": "the best random draw"}
    others = [
        f"{divergence[key]:.4f} for {name}" for key, name in baselines.items() if key in divergence
    ]
    return (
        f"{len(tables['seeds']):,} seeds gave {tables['losses']['kept'].sum():,} distinct "
        f"variants. The {len(tables['curated']):,} curated prompts diverge from an even spread of "
        f"features by {divergence['genetic']:.4f}, against {joined(others)}."
    ) + ("" if bound is None else f" No set can go below {bound['genetic']:.4f}.")


def _recovery(recovery: pd.DataFrame) -> str:
    effects = recovery[recovery["kind"] != "variance"]
    planted = effects[effects["planted"] != 0]
    spurious = effects[(effects["planted"] == 0) & (effects["kind"] != "traits")]
    return (
        f"In simulated ratings, {planted['covered'].sum()} of {len(planted)} planted effects are "
        "recovered within their 95% interval. Terms that the Lasso kept although they were not "
        f"planted: {len(spurious) or 'none'}."
    )
