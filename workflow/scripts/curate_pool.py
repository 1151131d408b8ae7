from harmspectrum.pipeline.job import running
from harmspectrum.prompts.curate import curate

with running(snakemake) as job:
    pool = job.read("variants").merge(job.read("features"), on="item_id")
    chosen = curate(pool[~pool["item_id"].isin(job.read("duplicates")["item_id"])], **job.settings)
    job.write(
        curated=chosen.curated,
        curation_comparison=chosen.comparison.assign(random_draws=chosen.valid_draws),
        curation_history=chosen.history,
        curation_balance=chosen.balance,
    )
