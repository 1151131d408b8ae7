"""How demographic groups differ in their ratings, in sentences."""

from collections.abc import Iterator

import pandas as pd

from harmspectrum.errors import counted
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.report.wording import joined

CONFOUNDS = {
    "other prompts": "did not all rate the same prompts, so the prompts may cause a gap.",
    "unmatched": "differ in other attributes too, so those may cause a gap.",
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
        significant = traits[traits["p_value"] < 0.05].sort_values("p_value")
        own = groups[groups["panel"] == panel].set_index("group")
        named = []
        for trait in significant["trait"]:
            means = own.loc[own["trait"] == trait, "mean"]
            gap = f"{means.idxmax()} {means.max():.2f}, {means.idxmin()} {means.min():.2f}"
            named.append(f"{labels.trait(trait)} ({gap})")
        yield (
            f"Among {who}, the groups' mean ratings (0 to 1) differ at p < 0.05 for "
            f"{len(significant)} of {counted(len(traits), 'trait')}, each tested alone"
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
        same_sign = (clear["people"] * clear["personas"] > 0).sum()
        differing = ((own["ci_low"] > 0) | (own["ci_high"] < 0)).sum()
        text = (
            "The mean absolute gap between two groups, on the scale of 0 to 1, is "
            f"{own['people'].abs().mean():.3f} for people and {own['personas'].abs().mean():.3f} "
            f"for their personas in {model}. Among people, the 95% interval excludes zero for "
            f"{len(clear)} of {counted(len(own), 'gap')}"
        )
        if len(clear):
            text += f", and the personas' gap has the same sign for {same_sign or 'none'} of those"
        text += (
            f". The personas' gap differs significantly from the people's in "
            f"{differing or 'none'} of the {len(own)}."
        )
        if unmatched := (~own["matched"]).sum():
            text += f" Warning: in {unmatched}, the personas {CONFOUNDS['unmatched']}"
        yield text
