from harmspectrum.catalogue import STEPS
from harmspectrum.config.root import parse_config
from harmspectrum.pipeline.engine import run_step
from harmspectrum.pipeline.job import log, running
from harmspectrum.pipeline.plan import settings_by_folder
from harmspectrum.tables import parquet

with running(snakemake) as job:
    step, config = STEPS[snakemake.rule], parse_config(snakemake.config)
    name = snakemake.wildcards.study
    run_step(step, job, settings_by_folder(config)[name], config)
    if step.warns_of:
        for note in parquet.read(job.outputs[step.warns_of]).query("not left_out")["note"]:
            log.warning("%s: %s", name, note)
