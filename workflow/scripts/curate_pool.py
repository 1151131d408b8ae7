from harmspectrum.pipeline.job import running
from harmspectrum.prompts.curate import curate_variants

with running(snakemake) as job:
    chosen = curate_variants(**job.read_all(), **job.settings)
    job.write(
        curated=chosen.curated,
        curation_comparison=chosen.comparison.assign(
            random_draws=chosen.valid_draws, lower_bound=chosen.lower_bound
        ),
        curation_history=chosen.history,
        curation_balance=chosen.balance,
    )
