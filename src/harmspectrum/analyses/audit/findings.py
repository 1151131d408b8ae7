"""How often the tests find an effect where there is none."""

from collections.abc import Iterator

from harmspectrum.analyses.audit.words import FAMILIES
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    table = results.tables.get("calibration")
    if table is None:
        return
    rates = table.assign(default=table["spec"] != "published").set_index(["family", "default"])[
        "rate"
    ]
    parts = [
        f"{rates[family, False]:.0%} and {rates[family, True]:.0%} for {FAMILIES[family].lower()}"
        for family in ("traits", "features", "trait_by_feature")
        if {(family, False), (family, True)} <= set(rates.index)
    ]
    if parts:
        yield (
            "When the data are shuffled so that no effect exists, a sound test reports one 5% of "
            f"the time. The reconstructed specs and the default tests do so at {'; '.join(parts)}."
        )
