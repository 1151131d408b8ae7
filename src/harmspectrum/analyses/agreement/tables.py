"""How far the raters agree."""

from harmspectrum.tables.columns import (
    ITEM_ID,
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

_SUMMARY = {
    "n_ratings": count("Raters with a usable rating"),
    "mean": share("Their mean rating"),
    "variance": number("Their variance", nullable=True),
    "entropy": number("The entropy of their ratings, in ten bins"),
    "excess_disagreement": optional(
        number(
            "The variance as a share of the most that the mean allows, less that share over all "
            "prompts. Null on a binary scale, and where every rating is at one end"
        )
    ),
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
    "excess_contested": Table(
        "analysis",
        "The prompts with the most `excess_disagreement`",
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
        metric=text(
            "krippendorff_alpha, icc_single, icc_mean, spearman_level or test_retest; where the "
            "scale has steps, also krippendorff_alpha_ordinal and krippendorff_alpha_nominal"
        ),
        value=number("Its value", nullable=True),
        **interval(),
        interval=optional(text("How the interval was found")),
        is_default=optional(flag("False for an alpha that suits the scale less than another")),
    ),
    "decomposition": Table(
        "analysis",
        "Where the variance in ratings lies",
        "source",
        source=text("Where it comes from", "item", "rater", "shared", "residual"),
        share=number("Its share under two-way fixed effects, which chance inflates"),
        chance_share=optional(number("What that share is on average for pure noise")),
        variance_share=optional(share("Its share in the mixed model, where none is `shared`")),
    ),
    "agreement_notes": notes("analysis", "agreement"),
}
