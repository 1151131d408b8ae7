"""The words for the specs, units and terms of the regressions."""

from typing import Any

import pandas as pd

from harmspectrum.analyses.regressions.tables import FAMILIES
from harmspectrum.report.labels import Labels
from harmspectrum.report.wording import joined

MODELS_OF_SCALES = {
    "gaussian": "linear",
    "binary": "logistic",
    "ordinal": "cumulative logit",
    "bounded": "ordered beta",
}
_METHODS = {
    "": "",
    "_moments": ", with slopes by moments",
    "_score": ", score test",
    "_moments_item_mean": ", beside the prompt's mean",
    "_score_item_mean": ", score test beside the prompt's mean",
}
SPECS = {"published": "Reconstructed spec", "crossed": "Crossed spec", "slopes": "Slopes spec"} | {
    family + method: family.capitalize() + words
    for family in FAMILIES
    for method, words in _METHODS.items()
}


def unit(family: str) -> str:
    return "SDs of the rating" if family == "gaussian" else "log-odds on the latent scale"


def contrast(row: Any, labels: Labels) -> str:
    """Name a row's term, with the category that it is compared with if it has one."""
    reference = getattr(row, "reference", None)
    return labels(row.term) if pd.isna(reference) else f"{labels(row.term)} against {reference}"


def named_effects(terms: pd.DataFrame, labels: Labels) -> str:
    rows = terms.sort_values("p_value").itertuples()
    return joined([f"{contrast(row, labels)} ({row.estimate:+.2f})" for row in rows])


def stated(name: str, value: float) -> str:
    """Write a p-value or a q-value, as in "p = 0.023" and "q < 0.001"."""
    return f"{name} < 0.001" if value < 0.001 else f"{name} = {value:.3f}"
