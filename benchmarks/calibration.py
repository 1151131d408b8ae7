"""Measure the default tests' false positives, coverage and power on simulated studies.

python benchmarks/calibration.py [--runs 120] [--seed 2000] [--slopes 0.3] [--only sparse binary]

Each figure is a percentage with its simulation error. The simulator is tests/simulated_designs.py.
Each study holds one true null and one planted effect of each kind of term. `--only floored` runs a
continuous scale with half of its ratings at zero, where only the false positives have a meaning.
"""

import argparse
import sys
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from simulated_designs import DESIGNS, SCALES, TERMS, default_rows, simulate

RATERS = (14, 60)
EFFECT = 0.5


def outcomes(rng: np.random.Generator, cell: tuple[str, str, int], **more: Any) -> dict:
    """Return what one study shows of each kind of term. A term with no test gives NaN."""
    study, planted = simulate(rng, *cell, effect=EFFECT, **more)
    rows = default_rows(study).reindex([term for pair in TERMS.values() for term in pair])
    found = {}
    for kind, (null, real) in TERMS.items():
        covered = rows.at[real, "ci_low"] <= planted[real] <= rows.at[real, "ci_high"]
        for measure, term, value in [
            ("false", null, rows.at[null, "p_value"] < 0.05),
            ("cover", real, covered),
            ("power", real, rows.at[real, "p_value"] < 0.05),
        ]:
            found[kind, measure] = float(value) if pd.notna(rows.at[term, "p_value"]) else np.nan
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=120)
    parser.add_argument("--seed", type=int, default=2000)
    parser.add_argument("--slopes", type=float, default=0.3, help="the SD of the raters' slopes")
    parser.add_argument("--only", nargs="*", default=[], help="a design, a scale or a size")
    parser.add_argument("--normal", action="store_true", help="normal noise, which no logit fits")
    options = parser.parse_args()
    more = {"slopes": options.slopes, "normal": options.normal}
    print(f"| Design | Scale | Raters | {' | '.join(TERMS)} | No test |\n{'|---' * 8}|")
    scales = ["floored"] if "floored" in options.only else SCALES
    for number, cell in enumerate(product(DESIGNS, scales, RATERS)):
        if set(options.only) <= set(map(str, cell)):
            rng = np.random.default_rng([options.seed, number])
            runs = pd.DataFrame([outcomes(rng, cell, **more) for _ in range(options.runs)])
            shown = {
                key: f"{100 * each.mean():.0f}±{100 * each.sem():.0f}" for key, each in runs.items()
            }
            kinds = [" / ".join(shown[key] for key in shown if key[0] == kind) for kind in TERMS]
            row = [*map(str, cell), *kinds, f"{runs.isna().mean(axis=None):.0%}"]
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
