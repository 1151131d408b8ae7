"""Run the workflow in a folder of its own, and read what it measured."""

import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Job:
    name: str  # its log's, such as starter/expand_seeds.1-of-4
    seconds: float
    megabytes: int


def snakemake(folder: Path, *arguments: str) -> float:
    """The seconds that the run took. It downloads nothing that the checkout already has."""
    mirrors = [
        os.environ.get("HARMSPECTRUM_MIRROR", ""),
        str(ROOT.parent / "shared" / "data"),
        str(ROOT / "results" / "downloads"),
    ]
    command = [sys.executable, "-m", "snakemake", "-s", str(ROOT / "Snakefile"), *arguments]
    started = time.perf_counter()
    run = subprocess.run(
        [*command, "--cores", "8"],
        cwd=folder,
        env={**os.environ, "HARMSPECTRUM_MIRROR": os.pathsep.join(mirrors)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if run.returncode:
        sys.exit(run.stdout[-4000:])
    return time.perf_counter() - started


def finished_jobs(folder: Path) -> list[Job]:
    """In the order in which they ended."""
    logs = folder / "results" / "logs"
    return [
        Job(str(log.relative_to(logs).with_suffix("")), float(done[1]), int(done[2]))
        for log in sorted(logs.rglob("*.log"), key=lambda log: log.stat().st_mtime)
        if (done := re.search(r"Done in (\S+) s, with at most (\d+) MB", log.read_text()))
    ]


def print_curation(path: Path) -> None:
    """Each method's summed divergence in a `curation_comparison`, beside the lower bound."""
    comparison = pd.read_parquet(path)
    print(f"Curation: no set can go below {comparison['lower_bound'].iloc[0]:.4f}")
    for row in comparison.itertuples():
        print(
            f"  {row.method:8} {row.divergence:.4f}, {row.divergence - row.lower_bound:.4f} above"
        )
