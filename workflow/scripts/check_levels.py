import pandas as pd

from harmspectrum.pipeline.job import running
from harmspectrum.prompts.level_checks import check_levels

with running(snakemake) as job:
    blind_order = pd.read_csv(job.inputs["blind_order"], comment="#")
    job.write(level_checks=check_levels(job.read("variants"), job.read("features"), blind_order))
