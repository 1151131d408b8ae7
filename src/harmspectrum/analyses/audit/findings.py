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
            "With the data shuffled so that no effect exists, the false-positive rate should be "
            "5%. The rates of the reconstructed specs and of the default tests are "
            f"{'; '.join(parts)}."
        )
