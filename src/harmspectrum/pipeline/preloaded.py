"""What is loaded once, in the process from which the workflow's steps are forked."""

import gc
import os
from importlib import import_module

# Several steps run at once, so each keeps its linear algebra to one thread.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

for module in (
    "snakemake.cli",
    "matplotlib.backends.backend_agg",
    "seaborn",
    "sklearn.feature_extraction.text",
    "sklearn.linear_model",
    "statsmodels.regression.linear_model",
    "statsmodels.stats.multitest",
    "harmspectrum.pipeline.engine",
    "harmspectrum.report.drawing",
    "harmspectrum.tables.schemas",
):
    import_module(module)

# Or each step's garbage collector would walk, and so copy, all that is loaded.
gc.freeze()
