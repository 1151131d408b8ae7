from harmspectrum.config.studies import SOURCES
from harmspectrum.datasets.outside import EMBEDDER, PLURIHARMS
from harmspectrum.pipeline.paths import REPORT, downloads, exports, figures, tables
from harmspectrum.pipeline.run import Run
from harmspectrum.tables.layout import (
    AGREEMENT,
    ANNOTATIONS,
    AUDIT,
    COLLECTED,
    CURATION,
    ORDER,
    PLURALISM,
    REGRESSIONS,
    STUDY,
)

this_run = Run(config, workflow)
plan, targets = this_run.plan, this_run.targets

# Every rule runs in the environment that Snakemake itself runs in, so `--sdm conda` is not needed.
ENVIRONMENT = f"{workflow.basedir}/environment.yml"


wildcard_constraints:
    study=plan.pattern(*SOURCES, "survey"),


onstart:
    this_run.start()


onerror:
    this_run.fail()
