"""Forking the workflow's jobs from one process that has the libraries loaded.

Snakemake starts a new Python for each job, and importing pandas, seaborn and the rest takes longer
than most jobs do. This changes only how a job's script is started, so the rules work without it.
"""

import gc
import multiprocessing.connection
import multiprocessing.forkserver
import os
import runpy
from collections.abc import Collection
from subprocess import CalledProcessError
from threading import Lock
from typing import Any

from snakemake.script import PythonScript

# With fewer jobs, loading every library costs more than it saves.
FEWEST_JOBS = 4
PRELOADED = [
    "snakemake.cli",
    "matplotlib.backends.backend_agg",
    "seaborn",
    "sklearn.linear_model",
    "statsmodels.regression.linear_model",
    "statsmodels.stats.multitest",
    "harmspectrum.pipeline.engine",
    "harmspectrum.report.drawing",
    "harmspectrum.tables.schemas",
]
_CONTEXT = multiprocessing.get_context("forkserver")
# Starting a process also collects those that have ended, and would race with their own threads.
_LOCK = Lock()


def fork_scripts(jobs: Collection[Any]) -> None:
    """Fork the scripts of these jobs, which Snakemake is about to run, if there are enough."""
    if sum(bool(job.rule.script) for job in jobs) < FEWEST_JOBS:
        return
    # Several jobs run at once, so each keeps its linear algebra to one thread.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"
    _CONTEXT.set_forkserver_preload(PRELOADED)
    PythonScript.execute_script = _fork


def _fork(_script: PythonScript, fname: str, edit: bool = False) -> None:
    process = _CONTEXT.Process(target=_run, args=(fname,))
    with _LOCK:
        process.start()
    multiprocessing.connection.wait([process.sentinel])
    with _LOCK:
        process.join()
    if process.exitcode:
        raise CalledProcessError(process.exitcode, fname)


def _run(script: str) -> None:
    # Or the garbage collector would walk, and so copy, all that was loaded before the fork.
    gc.freeze()
    runpy.run_path(script)
