"""A process for each declared step of the workflow, forked from one that has the libraries loaded.

Importing pandas, matplotlib and the rest takes longer than most steps do, so it is done once a run.
"""

import multiprocessing.connection
import multiprocessing.forkserver
from threading import Lock
from typing import Any

from snakemake.exceptions import WorkflowError

from harmspectrum.config.root import Config

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["harmspectrum.pipeline.preloaded"])
# Starting a process also collects those that have ended, and would race with their own threads.
_LOCK = Lock()


def run_in_worker(rule: str, *arguments: Any) -> None:
    """Run this rule's step in a process of its own. The other arguments go to `_work`."""
    process = _CONTEXT.Process(target=_work, args=(rule, *arguments))
    with _LOCK:
        process.start()
    multiprocessing.connection.wait([process.sentinel])
    with _LOCK:
        process.join()
    if process.exitcode:
        raise WorkflowError(f"The step {rule} ended with the code {process.exitcode}.")


def _work(rule: str, name: str, study: Any, config: Config, log_file: str, of_job: Any) -> None:
    from harmspectrum.catalogue import STEPS
    from harmspectrum.pipeline.engine import run_step
    from harmspectrum.pipeline.job import Job, log, logged
    from harmspectrum.tables import parquet

    step, job = STEPS[rule], Job(*of_job)
    with logged(job, rule, name, log_file):
        run_step(step, job, study, config)
        if step.warns_of:
            for note in parquet.read(job.outputs[step.warns_of]).query("not left_out")["note"]:
                log.warning("%s: %s", name, note)
