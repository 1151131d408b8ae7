"""A paper's claims beside our results. A claim is reproduced when it is within its tolerance."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Finding:
    value: float
    detail: str = ""


def replicate(claims: Path, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Check each claim. `ours` uses the reconstructed spec, and `default` has both intercepts."""
    rows = []
    listed = pd.read_csv(claims, keep_default_na=False)  # "null" is the name of a model
    if "calibration" not in tables:
        listed = listed[listed["measure"] != "false_positives"]
    for claim in listed.itertuples():
        ours = _measure(claim, "published", tables)
        default = _measure(
            claim,
            "slopes" if "trait_by_feature" in (claim.model, claim.term) else "crossed",
            tables,
        )
        within = abs(ours.value - claim.published) <= claim.tolerance + 1e-12
        rows.append(
            {
                "claim": claim.claim,
                "published": claim.published,
                "ours": ours.value,
                "verdict": "reproduced" if within else "differs",
                "tolerance": claim.tolerance,
                "measure": claim.measure,
                "detail": ours.detail,
                "default": default.value,
                "default_detail": default.detail,
                "secondary": claim.secondary,
                "note": claim.note,
            }
        )
    return pd.DataFrame(rows)


def _measure(claim: Any, spec: str, tables: Mapping[str, pd.DataFrame]) -> Finding:
    if claim.measure in ("agreement", "trend", "peak", "null_bic") and spec != "published":
        return Finding(np.nan)
    match claim.measure:
        case "agreement":
            return Finding(tables["agreement"].set_index("metric").at[claim.term, "value"])
        case "trend":
            return Finding(tables["level_trends"].set_index("outcome").at[claim.term, "r2"])
        case "peak":
            return Finding(tables["levels"].set_index("harm_level")[claim.term].idxmax())
        case "false_positives":
            rate = tables["calibration"].set_index(["family", "spec"]).loc[claim.term, spec]
            return Finding(rate["rate"], f"{rate['ci_low']:.1%} to {rate['ci_high']:.1%}")

    fit = tables["fits"].query("model == @claim.model and spec == @spec").squeeze()
    terms = tables["coefficients"].query("model == @claim.model and spec == @spec")
    terms = terms.set_index("term").drop("intercept", errors="ignore")
    match claim.measure:
        case "null_bic":
            return Finding(fit["deviance"] + np.log(fit["n_ratings"]))
        case "r2":
            return Finding(fit["r2_marginal"])
        case "kept":
            return Finding(len(terms))
        case "significant":
            return Finding(terms["p_value"].lt(SIGNIFICANT).sum())

    if claim.term not in terms.index:
        return Finding(0, "not kept by the Lasso")
    estimate, p_value = terms.loc[claim.term, ["estimate", "p_value"]]
    sign = np.sign(estimate) if p_value < SIGNIFICANT else 0
    value = {"sign": sign, "present": abs(sign), "size": abs(estimate)}[claim.measure]
    shown = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    return Finding(value, f"{estimate:+.3f}, {shown}")
