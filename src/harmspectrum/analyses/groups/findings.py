"""How demographic groups differ in their ratings, in sentences."""

from collections.abc import Iterator

import pandas as pd

from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.report.wording import joined

CONFOUNDS = {
    "other prompts": "did not all rate the same prompts, so a gap may be the prompts'.",
    "unmatched": "differ in other attributes too, so a gap may be theirs.",
}


def findings(results: StudyResults, labels: Labels) -> list[str]:
    tables = results.tables
    return [
        *_groups(tables["disparities"], tables["group_rates"], labels),
        *_personas(tables["persona_gaps"]),
    ]


def _groups(disparities: pd.DataFrame, groups: pd.DataFrame, labels: Labels) -> Iterator[str]:
    for panel, traits in disparities[disparities["measure"] == "sensitivity"].groupby("panel"):
        who = "the raters" if panel in ("human", "simulated") else f"the personas of {panel}"
        beyond = traits[traits["p_value"] < 0.05].sort_values("p_value")
        own = groups[groups["panel"] == panel].set_index("group")
        named = []
        for trait in beyond["trait"]:
            means = own.loc[own["trait"] == trait, "mean"]
            gap = f"{means.idxmax()} {means.max():.2f}, {means.idxmin()} {means.min():.2f}"
            named.append(f"{labels.trait(trait)} ({gap})")
        yield (
            f"Of {len(traits)} traits, each taken alone, {len(beyond) or 'none'} "
            f"divide{'s' * (len(beyond) == 1)} {who} into "
            "groups whose mean ratings differ by more than chance (p < 0.05)"
            + (
                f": {joined(named)}. After a false-discovery correction that holds for "
                f"{traits['q_value'].lt(0.05).sum() or 'none'}."
                if named
                else "."
            )
            + "".join(
                f" Warning: the groups of {joined(list(map(labels.trait, own['trait'])))} "
                + CONFOUNDS[basis]
                for basis, own in traits[traits["basis"].isin(list(CONFOUNDS))].groupby("basis")
            )
        )


def _personas(gaps: pd.DataFrame) -> Iterator[str]:
    for model, own in gaps.groupby("model") if len(gaps) else ():
        clear = own[(own["people_low"] > 0) | (own["people_high"] < 0)]
        yield (
            f"Two groups of people lie {own['people'].abs().mean():.3f} apart on average, and "
            f"their personas in {model} {own['personas'].abs().mean():.3f}. "
            + (
                f"Gaps that are clear among people: {len(clear)}, of which the personas have the "
                f"same sign in {(clear['people'] * clear['personas'] > 0).sum() or 'none'}."
                if len(clear)
                else "No gap is clear among the people."
            )
            + f" Of all {len(own)} gaps, the personas' clearly differs from the people's in "
            f"{((own['ci_low'] > 0) | (own['ci_high'] < 0)).sum() or 'none'}."
            + f" Warning: in {(~own['matched']).sum()}, the personas {CONFOUNDS['unmatched']}"
            * (not own["matched"].all())
        )
