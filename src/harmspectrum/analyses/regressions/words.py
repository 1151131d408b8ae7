"""The words for the specs and terms of the regressions."""

import pandas as pd

from harmspectrum.report.labels import Labels
from harmspectrum.report.wording import joined


def named_effects(terms: pd.DataFrame, labels: Labels) -> str:
    rows = terms.sort_values("p_value").itertuples()
    return joined([f"{labels(row.term)} ({row.estimate:+.2f})" for row in rows])


SPECS = {"published": "Reconstructed spec", "crossed": "Crossed spec", "slopes": "Slopes spec"}
