from pathlib import Path

from harmspectrum.datasets.outside import EMBEDDER, PLURIHARMS
from harmspectrum.pipeline.plan import REPORT, downloads, figures, tables
from harmspectrum.pipeline.run import Run
from harmspectrum.tables.layout import AGREEMENT, CURATION, REGRESSIONS, STUDY

this_run = Run(config, workflow.configfiles, Path(workflow.basedir))
plan = this_run.plan

# Every rule runs in the environment that Snakemake itself runs in, so `--sdm conda` is not needed.
ENVIRONMENT = f"{workflow.basedir}/environment.yml"


wildcard_constraints:
    study=plan.pattern("pluriharms", "build"),


onstart:
    this_run.start()


onerror:
    this_run.fail()
