"""Whether the features and the traits explain more than chance, and predict new ratings."""

from collections.abc import Iterator

from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults

UNITS = {"features": "prompts", "traits": "raters"}
SPECS = {"published": "the reconstructed spec", "crossed": "the crossed spec"}


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    for model, rows in results.tables["explained"].groupby("model"):
        # Only PluriHarms has a paper to compare with. With no selection the specs differ little.
        if model == "traits" or "replication" not in results.tables:
            rows = rows.sort_values("spec").head(1)
        sentences = [
            f"Under {SPECS[row.spec]}, the marginal R² of the {model} is {row.r2_marginal:.3f}, "
            f"against {row.r2_chance:.3f} when they are shuffled among the {UNITS[model]} "
            f"({_p_value(row.p_value, row.n_shuffles)}). On held-out {UNITS[model]} "
            + (
                f"it is {row.r2_held_out:.3f}."
                if row.r2_held_out >= 0.0005
                else f"they predict no better than the mean rating (R² {row.r2_held_out:z.3f})."
            )
            for row in rows.itertuples()
        ]
        yield " ".join(sentences)


def _p_value(p_value: float, n_shuffles: int) -> str:
    if round(p_value * (n_shuffles + 1)) == 1:
        return f"p = {p_value:.2g}, the least that {n_shuffles:,} shuffles can give"
    return f"p = {p_value:.2g}"
