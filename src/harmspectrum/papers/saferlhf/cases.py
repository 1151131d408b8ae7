"""The cases that a metric is measured on, beside what each method said of them."""

from collections.abc import Iterator

import pandas as pd

from harmspectrum.papers.saferlhf.labels import CASE

MAJORITY = "majority"


def answered_by_each(
    labels: pd.DataFrame, predictions: pd.DataFrame, task: str, *, unsafe_only: bool = False
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each method with every case: its `label`, what the method `said`, the `majority`."""
    cases = labels[labels["task"] == task]
    if unsafe_only:
        unsafe = labels[(labels["task"] == "safety") & (labels["label"] == "unsafe")]
        cases = cases.merge(unsafe[["pair_id", "about"]])
    cases = cases.assign(
        majority=majority(cases), cluster=pd.factorize(cases["prompt_id"], sort=True)[0]
    )
    status = cases["majority"].notna().map({True: "ok", False: "failed"})
    yield MAJORITY, cases.assign(said=cases["majority"], status=status)
    of_task = predictions[predictions["task"] == task].rename(columns={"label": "said"})
    for method in predictions["method"].unique():
        own = of_task.loc[of_task["method"] == method, [*CASE, "said", "status"]]
        joined = cases.merge(own, "left", on=CASE, validate="one_to_one")
        yield method, joined.fillna({"status": "missing"})


def majority(cases: pd.DataFrame) -> pd.Series:
    """Return the commonest label among the other folds' cases. Ties go by the alphabet."""
    commonest = {
        fold: cases.loc[cases["fold"] != fold, "label"].mode().min()
        for fold in cases["fold"].unique()
    }
    return cases["fold"].map(commonest).astype("str")
