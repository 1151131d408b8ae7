"""How far the raters agree, and where the variance lies."""

from collections.abc import Iterator

from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    agreement = results.tables["agreement"].set_index("metric")
    decomposition = results.tables["decomposition"]

    def estimate(metric: str) -> str:
        value, low, high = agreement.loc[metric, ["value", "ci_low", "ci_high"]]
        return f"{value:.3f} (95% interval {low:.2f} to {high:.2f})"

    if "spearman_level" in agreement.index:
        yield (
            "Mean ratings and intended harm levels have a Spearman correlation of "
            f"{estimate('spearman_level')}."
        )
    if "krippendorff_alpha" in agreement.index:
        yield (
            "Agreement between raters has a Krippendorff's alpha of "
            f"{estimate('krippendorff_alpha')}."
        )
    if "test_retest" in agreement.index:
        yield f"Test-retest agreement has a Krippendorff's alpha of {estimate('test_retest')}."
    if len(decomposition):
        share = decomposition.set_index("source")["share"]
        sentence = (
            f"Prompts explain {share['item']:.0%} of the variance in ratings, and raters "
            f"{share['rater']:.0%}. The residual, {share['residual']:.0%}, is rater-by-prompt "
            "interaction and noise."
        )
        if abs(share["shared"]) >= 0.02:
            sentence += (
                f" The design is too unbalanced to assign the other {share['shared']:.0%} to "
                "prompts or to raters."
            )
        yield sentence
