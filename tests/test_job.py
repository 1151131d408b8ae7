"""What a job of the workflow leaves for the run's last lines."""

import logging
import multiprocessing
from types import SimpleNamespace

import numpy as np
import pytest

from harmspectrum.errors import InputError
from harmspectrum.parallel import repeat
from harmspectrum.pipeline.job import log, running


@pytest.fixture
def log_file(tmp_path, monkeypatch):
    # A job has a process to itself, and sets up logging for the whole of it.
    monkeypatch.setattr(logging.root, "handlers", [])
    level = log.level
    yield tmp_path / "rule.1-of-2.log"
    for handler in logging.root.handlers:
        handler.close()
    logging.captureWarnings(False)
    log.setLevel(level)


def test_a_retry_that_succeeds_leaves_its_summary_in_place_of_the_error(log_file):
    given = {"input": {}, "output": {}, "params": {}, "wildcards": {"study": "mine"}}
    snakemake = SimpleNamespace(**given, rule="rule", threads=1, log=[str(log_file)])
    error, summary = log_file.with_suffix(".error"), log_file.with_suffix(".summary")
    with pytest.raises(SystemExit), running(snakemake):
        raise InputError("100% of the rows are empty.")
    assert error.read_text() == "Error in study 'mine': 100% of the rows are empty."
    assert not summary.exists()

    with running(snakemake) as job:
        log.warning("Error rates are high.")
        job.summary = "3 calls"
    assert summary.read_text() == "3 calls"
    assert not error.exists()


def test_parallel_runs_leave_no_worker_for_a_forked_job_to_wait_for():
    before = set(multiprocessing.active_children())
    assert len(repeat(np.random.Generator.random, 4, seed=0, workers=2, label="Runs")) == 4
    assert set(multiprocessing.active_children()) <= before
