"""A study as one frame of standardised columns, ready for the regressions."""

from dataclasses import dataclass

import pandas as pd

from harmspectrum.tables.study import Study


@dataclass(frozen=True)
class Predictors:
    frame: pd.DataFrame  # rater, item, rating, and the columns named below
    traits: list[str]
    features: list[str]
    order: list[str]  # ["position"], if every rating has one
    rating_sd: float

    def complete_rows(self) -> pd.DataFrame:
        """The rows that every model can use."""
        return self.frame.dropna(subset=self.traits + self.features)


def predictors(study: Study) -> Predictors:
    """The rating, position and features are standardised over ratings, and traits over raters."""
    answers = study.answers()
    order = ["position"] if answers["position"].notna().all() else []
    raters = study.raters.set_index("rater_id").loc[answers["rater_id"].unique(), study.traits]
    features = study.items.set_index("item_id").loc[answers["item_id"], study.features]
    frame = pd.concat(
        [
            pd.DataFrame(
                {"rater": answers["rater_id"], "item": answers["item_id"]}, dtype="category"
            ),
            standardise(answers[["rating", *order]]),
            standardise(raters).loc[answers["rater_id"]].reset_index(drop=True),
            standardise(features).reset_index(drop=True),
        ],
        axis=1,
    )
    return Predictors(frame, study.traits, study.features, order, float(answers["rating"].std()))


def standardise(columns: pd.DataFrame) -> pd.DataFrame:
    """A constant column becomes zeros, so that the fit can name it."""
    varies = columns.max() > columns.min()
    return (columns - columns.mean()) / columns.std().where(varies, float("inf"))
