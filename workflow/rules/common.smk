from pathlib import Path

from harmspectrum.config import SOURCES
from harmspectrum.datasets.outside import EMBEDDER, PLURIHARMS
from harmspectrum.pipeline.plan import REPORT, downloads, figures, tables
from harmspectrum.pipeline.run import Run
from harmspectrum.tables.layout import AGREEMENT, AUDIT, CURATION, ORDER, REGRESSIONS, STUDY

this_run = Run(config, workflow.configfiles, Path(workflow.basedir), Path(workflow.workdir_init))
plan = this_run.plan
# Snakemake knows the targets only after it has read the rules.
plan.requested = lambda: workflow.dag_settings.targets

# Every rule runs in the environment that Snakemake itself runs in, so `--sdm conda` is not needed.
ENVIRONMENT = f"{workflow.basedir}/environment.yml"


wildcard_constraints:
    study=plan.pattern(*SOURCES),


onstart:
    this_run.start()


onerror:
    this_run.fail()
