from harmspectrum.config.root import PEOPLE, parse_config
from harmspectrum.pipeline.collecting import collect
from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.surveys import answers_of

with running(snakemake) as job:
    name = snakemake.wildcards.study.removesuffix(PEOPLE)
    study, tables = collect(
        job, answers_of(name, parse_config(snakemake.config).studies[name].survey)
    )
    job.write_study(study)
    job.write(**tables)
