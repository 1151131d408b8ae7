"""Time the default workflow in an empty folder, with the model already downloaded.

python benchmarks/default_run.py [more snakemake arguments]
"""

import os
import sys
import tempfile
from pathlib import Path

from workflow_runs import finished_jobs, print_curation, snakemake


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        snakemake(folder, "download")
        first, second = snakemake(folder, *sys.argv[1:]), snakemake(folder, *sys.argv[1:])
        jobs = finished_jobs(folder)
        print(f"{first:.0f} s on {os.cpu_count()} cores; a second run takes {second:.1f} s")
        print(
            f"{len(jobs)} jobs, the largest {max(job.megabytes for job in jobs)} MB. The slowest:"
        )
        for job in sorted(jobs, key=lambda job: -job.seconds)[:6]:
            print(f"{job.seconds:6.1f} s {job.megabytes:5} MB  {job.name}")
        for path in folder.glob("results/*/build/curation_comparison.parquet"):
            print_curation(path)


if __name__ == "__main__":
    main()
