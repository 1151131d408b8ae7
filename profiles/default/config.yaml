# Snakemake reads this on every run. Together these let a killed run resume with no further flags.
rerun-incomplete: true
# Snakemake's own lock outlives a killed run, so the workflow holds one that the system releases.
nolock: true
# One job at a time asks models, so that each model's `concurrency` holds for the whole run.
resources:
  model_jobs: 1
