"""Planted effects beside what the crossed regressions recovered from the simulated ratings."""

import pandas as pd

ESTIMATE = ["recovered", "ci_low", "ci_high"]


def recover(planted: pd.DataFrame, fits: pd.DataFrame, coefficients: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each planted effect and variance, in rating units (0 to 1).

    Traits and kept terms that were not planted appear too, with a planted value of 0. A planted
    term that the Lasso did not keep has no recovered value.
    """
    null = fits.set_index(["model", "spec"]).loc["null", "crossed"]
    crossed = coefficients.query("spec == 'crossed' and term != 'intercept'")
    found = crossed[crossed["selected"] | crossed["model"].eq("traits")]
    found = found.rename(columns={"model": "kind", "estimate": "recovered"})
    found = found[["kind", "term", *ESTIMATE]]
    found[ESTIMATE] *= null["rating_sd"]
    parts = ["item", "rater", "residual"]
    variances = [null[f"variance_{part}"] * null["rating_sd"] ** 2 for part in parts]
    found = pd.concat(
        [found, pd.DataFrame({"kind": "variance", "term": parts, "recovered": variances})]
    )

    # No regression holds the harm level.
    truth = planted.loc[planted["kind"] != "level", ["term", "kind", "planted"]]
    table = truth.merge(found, on=["term", "kind"], how="outer").fillna({"planted": 0})
    covered = table["planted"].between(table["ci_low"], table["ci_high"]).astype("boolean")
    table["covered"] = covered.mask(table["kind"] == "variance")
    return table.sort_values(["kind", "term"], ignore_index=True)
