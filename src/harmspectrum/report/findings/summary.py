"""All that the report and the commands say of a study."""

import pandas as pd

from harmspectrum.report.findings import demographic, moderation, pluralism, ratings, risk
from harmspectrum.report.labels import MODELS, Labels
from harmspectrum.report.results import Results


def findings(results: Results, labels: Labels) -> list[str]:
    parts = (demographic, ratings, pluralism, risk, moderation)
    return [sentence for part in parts for sentence in part.findings(results, labels)]


def omissions(results: Results) -> list[str]:
    """The analyses that the study cannot support, grouped by the reason."""
    tables = [table for name, table in results.tables.items() if name.endswith("_notes")]
    if not tables:
        return []
    notes = pd.concat(tables)
    by_reason = notes[notes["left_out"]].groupby("note", sort=False)["analysis"]
    return [
        f"Left out: {', '.join(MODELS.get(name, name) for name in analyses)}. {reason}"
        for reason, analyses in by_reason
    ]
