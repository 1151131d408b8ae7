"""Snakemake's dry runs, forked from one process that has its libraries loaded.

That process holds no harmspectrum, so each run imports the code of its own checkout.
"""

import multiprocessing
import os
import sys
from pathlib import Path

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(["snakemake.cli", "pandas", "requests", "huggingface_hub"])


def dry_run(folder: Path, arguments: list[str]) -> tuple[int, str]:
    """Return the exit code and the output."""
    output = folder / ".dry-run.txt"
    process = CONTEXT.Process(target=_run, args=(folder, arguments, output))
    process.start()
    process.join()
    return process.exitcode, output.read_text()


def _run(folder, arguments, output):
    from snakemake.cli import main

    os.chdir(folder)
    os.environ["HARMSPECTRUM_MIRROR"] = ""
    sys.path.insert(0, str(folder / "src"))
    with output.open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    main([*arguments, "--dry-run"])
