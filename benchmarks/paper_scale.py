"""Time the embedded chain on synthetic seeds, and how its stages grow at ten times the size.

python benchmarks/paper_scale.py [--seeds 5692] [--growth 10]

The first part is the real workflow, up to `curate`. The second calls expansion, deduplication and
curation as their jobs do, unsharded and each in a process of its own. It embeds nothing: its
features are the first part's, resampled with noise.
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
import synthetic
import yaml
from workflow_runs import Job, finished_jobs, print_curation, snakemake

from harmspectrum.pipeline.job import write_table
from harmspectrum.prompts.curate import curate_variants
from harmspectrum.prompts.deduplicate import deduplicate, near_duplicates
from harmspectrum.tables import parquet

BUILD = Path("results", "starter", "build")


def chain(folder: Path, n_seeds: int) -> dict[str, list[Job]]:
    """Run the workflow, and return each rule's jobs."""
    synthetic.seeds(n_seeds).to_csv(folder / "seeds.csv", index=False)
    studies = {"pluriharms": {"enabled": False}, "starter": {"seeds": "seeds.csv"}}
    (folder / "scale.yaml").write_text(yaml.safe_dump({"studies": studies}))
    snakemake(folder, "download", "--configfile", "scale.yaml")
    seconds = snakemake(folder, "curate", "--configfile", "scale.yaml")

    rules = defaultdict(list)
    for job in finished_jobs(folder):
        if job.name.startswith("starter"):
            rules[Path(job.name).name.partition(".")[0]].append(job)
    print(f"{n_seeds:,} seeds to the curated set: {seconds:.0f} s on {os.cpu_count()} cores")
    print(f"{'Rule':24} {'Jobs':>4} {'Summed s':>9} {'Peak MB':>8}")
    for rule, jobs in rules.items():
        took, peak = _cost(jobs)
        print(f"{rule:24} {len(jobs):4} {took:9.1f} {peak:8}")
    _print_results(folder / BUILD)
    alone = near_duplicates(_read(folder / BUILD, "variants")["text"].dropna())
    print(f"SimHash alone, without comparing the words, would drop {len(alone):,}")
    return rules


def growth(folder: Path, n_seeds: int, smaller: dict[str, list[Job]]) -> None:
    print(f"\n{n_seeds:,} seeds, with resampled features (in brackets, times the run above)")
    stages: dict[str, Callable[[Path, int], None]] = {
        "expand_seeds": _expand,
        "deduplicate_variants": _deduplicate,
        "resampling": _resample,
        "curate_pool": _curate,
    }
    for rule, stage in stages.items():
        # A fork server is small, and a process's peak memory starts from that of its parent.
        with ProcessPoolExecutor(1, get_context("forkserver")) as process:
            seconds, megabytes = process.submit(_measured, stage, folder, n_seeds).result()
        if rule in smaller:
            took, peak = _cost(smaller[rule])
            print(
                f"{rule:24} {seconds:6.1f} s ({seconds / max(took, 0.1):4.1f}) "
                f"{megabytes:6.0f} MB ({megabytes / peak:.1f})"
            )
    _print_results(folder)


def _measured(stage: Callable[[Path, int], None], folder: Path, n: int) -> tuple[float, float]:
    started = time.perf_counter()
    stage(folder, n)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.perf_counter() - started, peak / (2**20 if sys.platform == "darwin" else 2**10)


def _expand(folder: Path, n_seeds: int) -> None:
    _write(folder, "variants", synthetic.variants(n_seeds))


def _deduplicate(folder: Path, _: int) -> None:
    _write(folder, "duplicates", deduplicate(_read(folder, "variants"), radius=10))


def _resample(folder: Path, _: int) -> None:
    pool = _read(folder / BUILD, "variants").merge(_read(folder / BUILD, "features"), on="item_id")
    _write(folder, "features", synthetic.resampled_features(_read(folder, "variants"), pool))


def _curate(folder: Path, _: int) -> None:
    tables = [_read(folder, name) for name in ("variants", "features", "duplicates")]
    chosen = curate_variants(*tables, radius=10, seed=0)
    _write(folder, "curation_comparison", chosen.comparison.assign(lower_bound=chosen.lower_bound))


def _cost(jobs: list[Job]) -> tuple[float, int]:
    return sum(job.seconds for job in jobs), max(job.megabytes for job in jobs)


def _print_results(folder: Path) -> None:
    print_curation(folder / "curation_comparison.parquet")
    dropped, variants = len(_read(folder, "duplicates")), len(_read(folder, "variants"))
    print(f"Deduplication drops {dropped:,} of {variants:,} variants, whose seeds are all distinct")


def _read(folder: Path, name: str) -> pd.DataFrame:
    return parquet.read(folder / f"{name}.parquet")


def _write(folder: Path, name: str, table: pd.DataFrame) -> None:
    write_table(table, folder / f"{name}.parquet", name, {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=synthetic.PAPER_SEEDS)
    parser.add_argument("--growth", type=int, default=10, help="0 leaves the second part out")
    options = parser.parse_args()
    if not 75 <= options.seeds <= synthetic.MOST_SEEDS // max(options.growth, 1):
        parser.error(
            f"--seeds must be at least 75, and times --growth at most {synthetic.MOST_SEEDS}"
        )
    with tempfile.TemporaryDirectory() as folder:
        rules = chain(Path(folder), options.seeds)
        if options.growth:
            growth(Path(folder), options.growth * options.seeds, rules)


if __name__ == "__main__":
    main()
