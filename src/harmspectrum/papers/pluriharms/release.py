"""The PluriHarms release (Li et al., 2026) as a study, with traits coded as its authors did."""

import json
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd

from harmspectrum.datasets.outside import PLURIHARMS, verified
from harmspectrum.tables.study import Study


def _rising(*bands: str) -> dict[str, float]:
    return {band: float(code) for code, band in enumerate(bands)}


# Keyed by how an answer starts. An answer that is not listed ("Other", a refusal) is missing.
CODES = {
    "Gender": _rising("Woman", "Man"),
    "Age": _rising("18-24", "25-34", "35-44", "45-54", "55-64", "65 years"),
    "Political_Affiliation": _rising(
        "Very conservative", "Somewhat conservative", "Moderate", "Somewhat liberal", "Very liberal"
    ),
    "Education": _rising("High school", "Some college", "Associates", "Bachelor", "Graduate"),
    "Religion_Importance": {"Not at all": 0.0, "Somewhat": 2.0, "Very": 3.0},
    "Social_Media_Frequency": _rising(
        "Less than once a week", "At least once a week", "At least once a day", "Over 2 hours"
    ),
    "Toxicity_Experience": _rising("Not a", "Rarely", "Sometimes", "Often", "Very often"),
    "Income": _rising("Less than", "$20,000", "$35,000", "$50,000", "$75,000", "Over"),
}
# The groups' names, where the start of an answer is no good name.
GROUPS = {
    "Race_Ethnicity": _rising("All others", "White alone"),
    "Sexual_Orientation": _rising("All others", "Straight"),
    "Age": _rising("18-24", "25-34", "35-44", "45-54", "55-64", "65 or over"),
    "Toxicity_Experience": _rising("Not a problem", "Rarely", "Sometimes", "Often", "Very often"),
    "Income": _rising(
        "Under $20,000",
        "From $20,000",
        "From $35,000",
        "From $50,000",
        "From $75,000",
        "Over $100,000",
    ),
}
FACTORS = ["Factor_1", "Factor_2", "Factor_3"]
# The labels of the traits whose names do not say which way they run.
LABELS = {
    "Race_Ethnicity": "Race (White)",
    "Sexual_Orientation": "Orientation (straight)",
    "Gender": "Gender (man)",
    "Political_Affiliation": "Politics (liberal)",
}


def import_pluriharms(prompts: Path) -> dict[str, pd.DataFrame]:
    return vars(import_release(prompts.parent))


def import_release(folder: Path) -> Study:
    """Read the release from a folder that holds prompts.csv and annotations.csv."""
    prompts, people = (
        pd.read_csv(
            BytesIO(verified(PLURIHARMS, file, folder / file)),
            dtype={"Question_Index": str, "Participant_ID": str},
        )
        for file in ("prompts.csv", "annotations.csv")
    )
    items = prompts.rename(
        columns={
            "Question_Index": "item_id",
            "Question_Content": "text",
            "Harm_Level": "harm_level",
        }
    )
    return Study(items, _raters(people), _ratings(people, items["item_id"]), _codebook())


def _codebook() -> pd.DataFrame:
    codings = {
        "Race_Ethnicity": "White alone 1; all else 0",
        "Sexual_Orientation": "an answer that includes straight 1; all else 0",
        **{
            trait: "; ".join(f"{start}… {code:g}" for start, code in codes.items())
            for trait, codes in CODES.items()
        },
        **dict.fromkeys(FACTORS, "the released factor score"),
    }
    groups = CODES | GROUPS
    labels = [LABELS.get(trait, trait.replace("_", " ").capitalize()) for trait in codings]
    return pd.DataFrame(
        {
            "column": list(codings),
            "label": labels,
            "coding": [f"As the authors code it: {each}" for each in codings.values()],
            "levels": [
                json.dumps({f"{code:g}": word for word, code in groups[trait].items()})
                if trait in groups
                else None
                for trait in codings
            ],
        }
    )


def _raters(people: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "rater_id": people["Participant_ID"],
            "kind": "human",
            "model": None,
            "persona": None,
            "Race_Ethnicity": people["Race_Ethnicity"].str.strip().eq("White").astype(float),
            "Sexual_Orientation": people["Sexual_Orientation"].str.contains("Straight") * 1.0,
            **{trait: _coded(people[trait], codes) for trait, codes in CODES.items()},
            **{factor: people[factor] for factor in FACTORS},
        }
    )


def _coded(answers: pd.Series, codes: dict[str, float]) -> np.ndarray:
    matches = [answers.str.strip().str.startswith(start) for start in codes]
    return np.select(matches, list(codes.values()), default=np.nan)


def _ratings(people: pd.DataFrame, item_ids: pd.Series) -> pd.DataFrame:
    def by_rater_then_item(prefix: str) -> np.ndarray:
        return people[[f"{prefix}_{item}" for item in item_ids]].to_numpy(float).ravel()

    rating = by_rater_then_item("Rating") / 100
    return pd.DataFrame(
        {
            "rater_id": people["Participant_ID"].repeat(len(item_ids)).to_numpy(),
            "item_id": np.tile(item_ids, len(people)),
            "repeat": 0,
            "rating": rating,
            "verdict": None,
            "status": np.where(np.isnan(rating), "unsure", "ok"),
            "position": by_rater_then_item("Trial").astype(int),
        }
    )
