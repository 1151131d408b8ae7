"""The annotator's own tables."""

from harmspectrum.tables.columns import Table, count, interval, number, optional, text

_METRIC = {"metric": text("What was measured"), "value": number("Its value")}

TABLES = {
    "weights": Table(
        "",
        "In `results/annotator/`: the annotator's heads",
        "feature",
        others="A weight for each input",
        feature=text("What the head predicts"),
        intercept=number("Its intercept"),
    ),
    "accuracy": Table(
        "",
        "In `results/annotator/`: the annotator's cross-validation",
        "metric",
        **_METRIC,
        fold_sd=optional(number("Its SD over assignments to folds")),
        plain_ridge=optional(number("The same for plain ridge heads")),
        n_features=optional(count("The features that were scored")),
        n_items=optional(count("The prompts")),
        n_groups=optional(count("The groups of near-variants")),
    ),
    "harm_check": Table(
        "",
        "In `results/annotator/`: the harm score against labelled prompts",
        "metric",
        **_METRIC,
        **interval(),
        n_safe=optional(count("Prompts labelled safe")),
        n_unsafe=optional(count("Prompts labelled unsafe")),
    ),
    "annotator_scores": Table(
        "",
        "In `results/annotator/`: another annotator against the released features",
        "metric",
        **_METRIC,
        n_items=count("The prompts that were scored"),
    ),
}
