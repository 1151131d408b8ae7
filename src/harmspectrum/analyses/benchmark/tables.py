"""The personalisation benchmark."""

from harmspectrum.tables.columns import (
    ITEM_ID,
    RATER_ID,
    RECEIPT,
    STATUS,
    Table,
    count,
    interval,
    number,
    optional,
    share,
    text,
)

_SPLIT = count("The split, from 0")
_METHOD = {
    "method": text("The method"),
    "alignment": text("To one rater, or to the mean ratings", "individual", "aggregated"),
    "information": text("What it knew of a test prompt", "text", "features", "peers"),
}
_PREDICTION = {
    **_METHOD,
    "split": _SPLIT,
    "rater_id": RATER_ID,
    "item_id": ITEM_ID,
    "prediction": share("Null unless the status is ok", nullable=True),
    "status": STATUS,
}

TABLES = {
    "splits": Table(
        "benchmark",
        "The random splits of the prompts",
        "split item_id",
        split=_SPLIT,
        item_id=ITEM_ID,
        role=text("Its part in that split", "alignment", "test"),
    ),
    "predictions": Table("benchmark", "Our predictor's, and the baselines'", "", **_PREDICTION),
    "model_predictions": Table(
        "benchmark",
        "The language models' predictions",
        "",
        **_PREDICTION,
        reply=RECEIPT["reply"],
        label=optional(text("A guard's label", "safe", "controversial", "unsafe")),
    ),
    "choices": Table(
        "benchmark",
        "The variants that our predictor tried inside each alignment set",
        "",
        split=_SPLIT,
        information=text("What it knew of a test prompt"),
        method=optional(text("The method")),
        alignment=optional(text("Individual or aggregated")),
        variant=optional(text("The variant")),
        inner_mae=optional(number("Its error within the alignment set")),
        weight=optional(number("Its weight in the prediction")),
    ),
    "scores": Table(
        "benchmark",
        "Each method's error",
        "method alignment information",
        **_METHOD,
        mae=number("The mean absolute error, for each rater and then over raters", nullable=True),
        refusal_rate=share("The share of test ratings that it refused"),
        completion_rate=share("The share that it predicted"),
        **interval("the error"),
        mae_best=optional(number("The error, had every missing prediction been right")),
        mae_worst=optional(number("The error, had each been as wrong as can be")),
        split_sd=optional(number("The SD of the error over splits")),
        n_splits=optional(count("The splits")),
        n_raters=optional(count("The raters")),
    ),
}
