rule calls:
    """Say how many calls to models a run needs, without making one."""
    input:
        lambda _: targets.before_any_call(),
    output:
        summary="results/calls.txt",
    log:
        "results/logs/calls.log",
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        # Snakemake cannot see new stored replies, so the start time makes every run count again.
        asked=this_run.started,
    script:
        "../scripts/calls.py"
