"""How well the curated set is balanced."""

from collections.abc import Iterator

from harmspectrum.errors import counted
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.report.wording import joined


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    tables = results.tables
    comparison = tables["curation_comparison"].set_index("method")
    divergence, bound = comparison["divergence"], comparison.get("lower_bound")
    baselines = {"greedy": "a greedy pick", "random": "the best random draw"}
    others = [
        f"{divergence[key]:.4f} for {name}" for key, name in baselines.items() if key in divergence
    ]
    yield (
        f"{counted(len(tables['seeds']), 'seed')} gave {tables['losses']['kept'].sum():,} distinct "
        f"variants, of which {len(tables['curated']):,} were curated. Their summed Jensen-Shannon "
        f"divergence from an even spread of features is {divergence['genetic']:.4f} bits, against "
        f"{joined(others)}."
    ) + ("" if bound is None else f" No set can go below {bound['genetic']:.4f}.")
