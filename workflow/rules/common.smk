from harmspectrum.catalogue import STEPS
from harmspectrum.config.studies import SOURCES
from harmspectrum.datasets.outside import EMBEDDER, PLURIHARMS
from harmspectrum.declarations.steps import STUDY
from harmspectrum.pipeline.needs import ASKING, HEAVY, LIGHT, needs_of
from harmspectrum.pipeline.outputs import outputs_of, page, shards
from harmspectrum.pipeline.paths import REPORT, downloads, exports, tables
from harmspectrum.pipeline.run import Run
from harmspectrum.prompts.tables import ANNOTATIONS, CURATION
from harmspectrum.ratings.tables import COLLECTED

this_run = Run(config, workflow)
plan, targets = this_run.plan, this_run.targets

# Every rule runs in the environment that Snakemake itself runs in, so `--sdm conda` is not needed.
ENVIRONMENT = f"{workflow.basedir}/environment.yml"


wildcard_constraints:
    study=plan.pattern(*SOURCES, "survey"),
    shard=r"\d+-of-\d+",


onstart:
    this_run.start()


onsuccess:
    this_run.finish()


onerror:
    this_run.fail()
