"""How often the tests find an effect where there is none."""

from collections.abc import Iterator

import pandas as pd

from harmspectrum.analyses.audit.words import FAMILIES
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.report.wording import joined


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    table = results.tables.get("calibration")
    if table is None:
        return
    table = table[table["family"] != "kept_trait_by_feature"]
    if len(default := table[table["is_default"].astype(bool)]):
        yield (
            "With the data shuffled so that no effect exists, the false-positive rate should be "
            f"5%. That of the default tests is {_rates(default)}."
        )
    if "replication" in results.tables and len(published := table.query("spec == 'published'")):
        yield f"The false-positive rate of the reconstructed specs is {_rates(published)}."


def _rates(table: pd.DataFrame) -> str:
    rows = table.itertuples()
    return joined([f"{row.rate:.0%} for {FAMILIES[row.family].lower()}" for row in rows])
