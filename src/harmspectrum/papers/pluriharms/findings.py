"""How many of the paper's claims are reproduced."""

from collections.abc import Iterator

from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    table = results.tables["replication"]
    table = table[table["measure"] != "false_positives"]
    counts = table["verdict"].value_counts()
    yield (
        "Under our reconstruction of the paper's models, which we inferred from its figures, "
        f"{counts.get('reproduced', 0)} of {len(table)} claims are reproduced and "
        f"{counts.get('differs', 0)} differ. {table['secondary'].sum()} of the {len(table)} "
        "are second-hand: they come from accounts of the paper, not from its text."
    )
