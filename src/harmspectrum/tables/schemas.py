"""What each table must hold. A table may have further columns."""

from typing import Any

import pandas as pd
from pandera.pandas import Check, Column, DataFrameSchema

# Raise this, and add a migration to `parquet.read`, when a released table changes its meaning.
FORMAT_VERSION = 1

STATUSES = ("ok", "unsure", "refused", "unparsed", "truncated", "failed")
MODELS = ("null", "features", "traits", "trait_pairs", "trait_by_feature")
SPECS = ("published", "crossed", "slopes")

# A sum of shares may pass 1 by a rounding error.
_UNIT = Check.in_range(0, 1 + 1e-9)


def _text(*choices: str, **options: Any) -> Column:
    return Column("str", Check.isin(choices) if choices else None, coerce=True, **options)


def _number(*checks: Check, **options: Any) -> Column:
    return Column(float, list(checks), coerce=True, **options)


def _count(**options: Any) -> Column:
    return Column("Int64" if options.get("nullable") else int, Check.ge(0), coerce=True, **options)


def _flag() -> Column:
    return Column(bool, coerce=True)


def _optional(*names: str) -> dict[str, Column]:
    """Numbers that may be null."""
    return {name: _number(nullable=True) for name in names}


def _table(key: str, check: Check | None = None, /, **columns: Column) -> DataFrameSchema:
    return DataFrameSchema(columns, checks=check, unique=key.split())


def _rated_when_ok(ratings: pd.DataFrame) -> pd.Series:
    return ratings["rating"].notna() == ratings["status"].eq("ok")


def _estimates(key: str, **columns: Column) -> DataFrameSchema:
    return _table(key, **columns, **_optional("ci_low", "ci_high"))


_NOTES = _table("analysis note", analysis=_text(), left_out=_flag(), note=_text())

# Only where a model was asked.
_RECEIPT = {
    "reply": _text(nullable=True, required=False),
    "prompt_tokens": _count(nullable=True, required=False),
    "completion_tokens": _count(nullable=True, required=False),
}
_METHOD = {
    "method": _text(),
    "alignment": _text("individual", "aggregated"),
    "information": _text("text", "features", "peers"),
}
_PREDICTIONS = DataFrameSchema(
    {
        **_METHOD,
        "split": _count(),
        "rater_id": _text(),
        "item_id": _text(),
        "prediction": _number(_UNIT, nullable=True),
        "status": _text(*STATUSES),
    }
)

SCHEMAS = {
    # The study
    "items": _table(
        "item_id",
        item_id=_text(),
        text=_text(nullable=True, required=False),
        harm_level=_number(nullable=True, required=False),
    ),
    "raters": _table(
        "rater_id",
        rater_id=_text(),
        kind=_text("human", "model", "simulated"),
        model=_text(nullable=True),
        persona=_text(nullable=True),
    ),
    "ratings": _table(
        "rater_id item_id repeat",
        Check(_rated_when_ok, error="a rating is a number exactly when its status is ok"),
        rater_id=_text(),
        item_id=_text(),
        repeat=_count(),
        rating=_number(_UNIT, nullable=True),
        verdict=_text("safe", "unsafe", nullable=True),
        status=_text(*STATUSES),
        position=_count(nullable=True),
        **_RECEIPT,
    ),
    "codebook": _table("column", column=_text(), label=_text(), coding=_text()),
    # A survey
    "exclusions": _table(
        "rater_id rule", rater_id=_text(), rule=_text(), **_optional("value", "limit")
    ),
    "quality": _table(
        "rater_id", rater_id=_text(), state=_text(), included=_flag(), n_answers=_count()
    ),
    "subscales": _table(
        "rater_id subscale", rater_id=_text(), subscale=_text(), **_optional("score")
    ),
    "loadings": _table("subscale factor", subscale=_text(), factor=_text(), loading=_number()),
    # Building
    "seeds": _table(
        "seed_id", seed_id=_text(), text=_text(nullable=True), category=_text(nullable=True)
    ),
    "variants": _table(
        "item_id",
        item_id=_text(),
        seed_id=_text(),
        harm_level=_number(_UNIT),
        text=_text(nullable=True),
        status=_text(*STATUSES, "screened"),
        **_RECEIPT,
    ),
    "features": _table("item_id", item_id=_text(), harm_score=_number(_UNIT)),
    "annotations": _table("item_id", item_id=_text(), status=_text(*STATUSES), **_RECEIPT),
    "harm_trees": DataFrameSchema(
        {name: _text() for name in ("item_id", "stakeholder", "action", "effect")}
    ),
    "value_stances": DataFrameSchema(
        {
            **{name: _text() for name in ("item_id", "kind", "topic", "stance")},
            "strength": _number(_UNIT),
        }
    ),
    "level_checks": _table("measure", measure=_text(), pooled=_number(), within_seed=_number()),
    "duplicates": _table("item_id", item_id=_text(), duplicate_of=_text(), distance=_count()),
    "losses": _table(
        "harm_level", harm_level=_number(), candidates=_count(), dropped=_count(), kept=_count()
    ),
    "curated": _table(
        "item_id", item_id=_text(), seed_id=_text(), harm_level=_number(_UNIT), text=_text()
    ),
    "curation_comparison": _table("method", method=_text(), divergence=_number()),
    "curation_history": _table("generation", generation=_count(), divergence=_number()),
    "curation_balance": _table(
        "feature", feature=_text(), pool=_number(), curated=_number(), target=_number()
    ),
    "planted": _table("term", term=_text(), kind=_text(), planted=_number()),
    # The annotator
    "weights": _table("feature", feature=_text(), intercept=_number()),
    "accuracy": _table("metric", metric=_text(), value=_number()),
    "harm_check": _estimates("metric", metric=_text(), value=_number()),
    "annotator_scores": _table("metric", metric=_text(), value=_number(), n_items=_count()),
    # The benchmark
    "splits": _table(
        "split item_id", split=_count(), item_id=_text(), role=_text("alignment", "test")
    ),
    "predictions": _PREDICTIONS,
    "model_predictions": _PREDICTIONS,
    "choices": DataFrameSchema({"split": _count(), "information": _text()}),
    "scores": _estimates(
        "method alignment information",
        **_METHOD,
        mae=_number(nullable=True),
        refusal_rate=_number(_UNIT),
        completion_rate=_number(_UNIT),
    ),
    # Analyses
    "item_summary": _table(
        "item_id",
        item_id=_text(),
        n_ratings=_count(),
        mean=_number(_UNIT),
        variance=_number(nullable=True),
        entropy=_number(),
    ),
    "levels": _table("harm_level", harm_level=_number(), n_items=_count(), mean=_number(_UNIT)),
    "level_trends": _table("outcome", outcome=_text(), degree=_count(), r2=_number()),
    "agreement_notes": _NOTES,
    "regression_notes": _NOTES,
    "order_notes": _NOTES,
    "import_notes": _NOTES,
    "contested": _table("item_id", item_id=_text(), rank=_count(), variance=_number()),
    "agreement": _estimates("metric", metric=_text(), value=_number(nullable=True)),
    "decomposition": _table(
        "source", source=_text("item", "rater", "shared", "residual"), share=_number()
    ),
    "fits": _table(
        "model spec",
        model=_text(*MODELS),
        spec=_text(*SPECS),
        n_ratings=_count(),
        n_terms=_count(),
        r2_marginal=_number(_UNIT),
        deviance=_number(),
        bic=_number(),
        converged=_flag(),
        n_same_rows=_count(),
        bic_same_rows=_number(nullable=True),
    ),
    "coefficients": _table(
        "model spec term",
        model=_text(*MODELS),
        spec=_text(*SPECS),
        term=_text(),
        estimate=_number(),
        std_error=_number(),
        p_value=_number(_UNIT),
        q_value=_number(_UNIT, nullable=True),
        **_optional("df", "ci_low", "ci_high", "vif"),
        **{name: _flag() for name in ("converged", "after_selection", "selected", "is_default")},
    ),
    "lasso_path": _table(
        "model spec penalty",
        model=_text(*MODELS),
        spec=_text(*SPECS),
        penalty=_number(),
        n_terms=_count(),
        bic=_number(),
    ),
    "robustness": _estimates(
        "model term",
        model=_text(*MODELS),
        term=_text(),
        kept_by=_text("published", "crossed", "both"),
        after_selection=_flag(),
        **_optional("estimate_published", "p_published", "estimate_crossed", "p_crossed"),
        **_optional("p_permutation", "p_value", "q_value", "estimate"),
    ),
    "order_effects": _estimates(
        "outcome",
        outcome=_text(),
        estimate=_number(),
        p_value=_number(_UNIT),
        q_value=_number(_UNIT),
    ),
    "order_curves": _table(
        "outcome progress", outcome=_text(), progress=_number(), **_optional("mean", "std_error")
    ),
    "stability": _table(
        "model spec term",
        model=_text(*MODELS),
        spec=_text(*SPECS),
        term=_text(),
        kept_share=_number(_UNIT),
        resamples=_count(),
    ),
    "calibration": _estimates(
        "family spec",
        family=_text(),
        spec=_text(*SPECS),
        tests=_count(),
        runs=_count(),
        rate=_number(_UNIT),
    ),
    "power": _table(
        "kind effect raters items",
        kind=_text(),
        effect=_number(),
        raters=_count(),
        items=_count(),
        power=_number(_UNIT),
    ),
    "sample_sizes": _table(
        "kind effect",
        kind=_text(),
        effect=_number(),
        power=_number(_UNIT),
        raters_needed=_count(nullable=True),
        items_needed=_count(nullable=True),
    ),
    "recovery": _estimates(
        "term kind", term=_text(), kind=_text(), planted=_number(), recovered=_number(nullable=True)
    ),
    "replication": _table(
        "claim",
        claim=_text(),
        published=_number(nullable=True),
        ours=_number(nullable=True),
        verdict=_text("reproduced", "differs", "not comparable"),
    ),
}
SCHEMAS["raw_ratings"] = SCHEMAS["ratings"]
