"""All that the report, the commands and Python say of a study."""

from collections.abc import Sequence
from importlib import import_module

import pandas as pd

from harmspectrum.declarations.steps import Analysis
from harmspectrum.report.labels import MODELS, Labels
from harmspectrum.report.results import StudyResults


def findings(results: StudyResults, analyses: Sequence[Analysis], labels: Labels) -> list[str]:
    """Return the sentences of each analysis that the study has."""
    shown = [analysis for analysis in analyses if results.shows(analysis)]
    replaced = {name for analysis in shown for name in analysis.instead_of}
    labels = labels.with_codebook(results.tables.get("codebook"))
    return [
        sentence
        for analysis in shown
        if analysis.name not in replaced and (analysis.folder / "findings.py").exists()
        for sentence in import_module(".findings", analysis.package).findings(results, labels)
    ]


def omissions(results: StudyResults) -> list[str]:
    """Return a sentence for each reason why the study cannot support some analyses."""
    tables = [results.tables[name] for name in results.tables if name.endswith("_notes")]
    if not tables:
        return []
    notes = pd.concat(tables)
    by_reason = notes[notes["left_out"]].groupby("note", sort=False)["analysis"]
    return [
        f"Left out: {', '.join(MODELS.get(name, name) for name in analyses)}. {reason}"
        for reason, analyses in by_reason
    ]
