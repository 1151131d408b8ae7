# snakemake --profile profiles/slurm. It needs: pip install snakemake-executor-plugin-slurm
executor: slurm
jobs: 50
# Seconds to wait for a file to show on the shared disk.
latency-wait: 60
# A failed job is tried once more, with twice the memory and time.
retries: 1

# Your site's own:
# default-resources:
#   slurm_account: my-lab
#   slurm_partition: short
# set-resources:
#   rate_by_models: { runtime: 120 }
