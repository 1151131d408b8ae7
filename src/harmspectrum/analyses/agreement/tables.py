"""How far the raters agree."""

from harmspectrum.tables.columns import (
    ITEM_ID,
    Table,
    count,
    interval,
    notes,
    number,
    optional,
    share,
    text,
)

_SUMMARY = {
    "n_ratings": count("Raters with a usable rating"),
    "mean": share("Their mean rating"),
    "variance": number("Their variance", nullable=True),
    "entropy": number("The entropy of their ratings, in ten bins"),
    "text": optional(text("The prompt")),
    "harm_level": optional(number("Its intended level")),
}
_BINS = "`bin_0` to `bin_9` count the ratings in each tenth of the scale"

TABLES = {
    "item_summary": Table(
        "analysis", "Each prompt's ratings", "item_id", others=_BINS, item_id=ITEM_ID, **_SUMMARY
    ),
    "contested": Table(
        "analysis",
        "The prompts whose ratings vary most",
        "item_id",
        others=_BINS,
        item_id=ITEM_ID,
        rank=count("From 1, the most contested"),
        **_SUMMARY,
    ),
    "levels": Table(
        "analysis",
        "Averages over the prompts of each level",
        "harm_level",
        harm_level=number("The intended level"),
        n_items=count("Its prompts"),
        mean=share("Their mean rating"),
        variance=optional(number("Their mean variance")),
        entropy=optional(number("Their mean entropy")),
    ),
    "level_trends": Table(
        "analysis",
        "How well the level predicts each summary of a prompt",
        "outcome",
        outcome=text("Mean, variance or entropy"),
        degree=count("Of the polynomial in the level"),
        r2=number("Its R²"),
    ),
    "agreement": Table(
        "analysis",
        "Agreement between raters",
        "metric",
        metric=text("krippendorff_alpha, icc_single, icc_mean, spearman_level or test_retest"),
        value=number("Its value", nullable=True),
        **interval(),
        interval=optional(text("How the interval was found")),
    ),
    "decomposition": Table(
        "analysis",
        "The variance, under two-way fixed effects",
        "source",
        source=text("Where it comes from", "item", "rater", "shared", "residual"),
        share=number("Its share"),
    ),
    "agreement_notes": notes("analysis", "agreement"),
}
