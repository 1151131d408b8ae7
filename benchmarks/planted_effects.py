"""Measure how often the regressions find each effect that is planted in a simulated panel.

python benchmarks/planted_effects.py [RESULTS]   # after the default run; about 3 minutes
"""

import sys
from pathlib import Path

import pandas as pd
import yaml

from harmspectrum.analyses.recovery.planted import recover
from harmspectrum.analyses.recovery.words import planted_effects
from harmspectrum.analyses.regressions.fits import regress
from harmspectrum.ratings.settings import SimulatedPanel
from harmspectrum.ratings.simulate import simulate_panel
from harmspectrum.tables import parquet

EXAMPLE = Path(__file__).parents[1] / "config" / "examples" / "planted_effects.yaml"
SEEDS = range(1, 21)


def one_panel(items: pd.DataFrame, panel: SimulatedPanel, seed: int) -> pd.DataFrame:
    study, planted = simulate_panel(items, **panel.model_dump(), seed=seed)
    tables = regress(study)
    return planted_effects(recover(planted, tables["fits"], tables["coefficients"]))


def main(results: Path) -> None:
    build = results / "starter" / "build"
    curated, features = (
        parquet.read(build / f"{name}.parquet") for name in ("curated", "features")
    )
    items = curated.merge(features, on="item_id")
    powered = yaml.safe_load(EXAMPLE.read_text())["studies"]["starter"]["rate"]
    for name, panel in {"powered": SimulatedPanel(**powered), "default": SimulatedPanel()}.items():
        runs = pd.concat([one_panel(items, panel, seed).assign(seed=seed) for seed in SEEDS])
        error = (runs["ci_high"] - runs["ci_low"]) / (2 * 1.96)
        runs = runs.assign(
            covered=runs["covered"].astype(float).where(error.notna()),
            z=runs["planted"].abs() / error,
            ratio=runs["recovered"] / runs["planted"],
        )
        all_found = runs.groupby("seed")["found"].all().sum()
        print(f"The {name} panel finds every effect under {all_found} of {len(SEEDS)} seeds.")
        print(f"Of its {error.count()} intervals, {runs['covered'].mean():.1%} cover.")
        summary = runs.groupby("term").agg(
            found=("found", "sum"),
            covered=("covered", "sum"),
            planted_in_standard_errors=("z", "mean"),
            least_ratio=("ratio", "min"),
            mean_ratio=("ratio", "mean"),
            most_ratio=("ratio", "max"),
        )
        print(summary.round(2).to_string(), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "results"))
