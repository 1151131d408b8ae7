"""Independent random runs, spread over processes."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from joblib import Parallel, cpu_count, delayed, parallel_config
from joblib.externals.loky import get_reusable_executor

from harmspectrum.progress import progress

T = TypeVar("T")


def repeat(
    run: Callable[[np.random.Generator], T], times: int, seed: int, workers: int, label: str
) -> list[T]:
    """Call `run` many times, each with its own generator, so `workers` changes no result."""
    calls = (delayed(run)(rng) for rng in np.random.default_rng(seed).spawn(times))
    with parallel_config(backend="loky", inner_max_num_threads=1):
        results = Parallel(min(workers, cpu_count()), return_as="generator")(calls)
        try:
            return list(progress(results, label, times))
        finally:
            # Or a forked job could not end until its idle workers did, five minutes later.
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)
