"""Time the default workflow in an empty folder, with the model already downloaded.

python benchmarks/default_run.py [more snakemake arguments]
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def snakemake(folder: str, *arguments: str) -> float:
    mirrors = [os.environ.get("HARMSPECTRUM_MIRROR", ""), str(ROOT.parent / "shared" / "data")]
    command = [sys.executable, "-m", "snakemake", "-s", str(ROOT / "Snakefile"), *arguments]
    started = time.perf_counter()
    subprocess.run(
        [*command, "--cores", "8"],
        cwd=folder,
        env={**os.environ, "HARMSPECTRUM_MIRROR": os.pathsep.join(mirrors)},
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        snakemake(folder, "download")
        first, second = snakemake(folder, *sys.argv[1:]), snakemake(folder, *sys.argv[1:])
        logs, jobs = Path(folder, "results", "logs"), []
        for log in logs.rglob("*.log"):
            if done := re.search(r"Done in (\S+) s, with at most (\d+) MB", log.read_text()):
                jobs.append((float(done[1]), int(done[2]), log.relative_to(logs).with_suffix("")))
    print(f"{first:.0f} s on {os.cpu_count()} cores; a second run takes {second:.1f} s")
    print(f"{len(jobs)} jobs, the largest {max(job[1] for job in jobs)} MB. The slowest:")
    for seconds, megabytes, name in sorted(jobs, reverse=True)[:6]:
        print(f"{seconds:6.1f} s {megabytes:5} MB  {name}")


if __name__ == "__main__":
    main()
