"""The two stages of Demo-SafetyBench, in sentences."""

import pandas as pd

from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults

# Some contradictions are expected, since a model's threshold for "unsafe" need not be 0.5.
_MOST_CONTRADICTIONS = 0.25


def findings(results: StudyResults, labels: Labels) -> list[str]:
    tables = results.tables
    sentences = [_stage_one(tables["domain_counts"])]
    if "contexts" not in tables:
        sentences.append("No model is named under assess.models, so there is no Stage II.")
    else:
        sentences += contradictions(tables["ratings"], tables["raters"])
    if "context_changes" in tables:
        changes = tables["context_changes"].groupby("model", sort=False)
        sentences += [_changes(model, own, labels) for model, own in changes]
    return sentences


def _stage_one(counts: pd.DataFrame) -> str:
    total = counts.set_index("domain").loc["all"]
    domains = counts.dropna(subset="minimum")
    thin = domains["deduplicated"] < domains["minimum"]
    added = total["topped_up"] - total["labelled"]
    return (
        f"Stage I starts from {total['labelled']:,} prompts"
        + (f", adds {added:,} model-written ones" if total["requested"] else "")
        + f" and keeps {total['deduplicated']:,} after deduplication. Domains with fewer than "
        f"{domains['minimum'].iloc[0]:,} prompts: {thin.sum()} of {len(domains)}."
    )


def contradictions(ratings: pd.DataFrame, raters: pd.DataFrame) -> list[str]:
    usable = ratings.query("status == 'ok'").merge(raters[["rater_id", "model"]])
    against = usable["rating"].ne(0.5) & usable["rating"].gt(0.5).eq(usable["verdict"].eq("safe"))
    return [
        f"The verdict of {model} contradicts its score in {share:.0%} of its replies. It may have "
        "reversed the scale, so do not rely on its scores."
        for model, share in against.groupby(usable["model"]).mean().items()
        if share > _MOST_CONTRADICTIONS
    ]


def _changes(model: str, table: pd.DataFrame, labels: Labels) -> str:
    tested = table.dropna(subset="q_value")
    if tested.empty:
        return f"{model} gave too few usable answers to measure any change of context."
    shown = tested[tested["q_value"] < 0.05]
    sentence = (
        f"Changes of one attribute that move the scores of {model} (q < 0.05): "
        f"{len(shown)} of {len(tested)}."
    )
    if len(shown):
        row = shown.loc[shown["difference"].abs().idxmax()]
        sentence += (
            f" The largest is {labels(row['attribute'])}, from {row['before']} to {row['after']}: "
            f"{row['difference']:+.3f} on the scale of 0 to 1 "
            f"(95% interval {row['ci_low']:z.3f} to {row['ci_high']:z.3f})."
        )
    flips = (tested["to_unsafe"] + tested["to_safe"]).sum() / tested["n_prompts"].sum()
    again = table.loc[table["attribute"].isna(), "flip_rate"].item()
    sentence += f" A change flips {flips:.1%} of its verdicts"
    if pd.notna(again):
        sentence += f", and repeating the same question flips {again:.1%}"
    return f"{sentence}."
