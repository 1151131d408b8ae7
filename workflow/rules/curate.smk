rule curate:
    """Choose a balanced set of prompts."""
    input:
        lambda _: targets.stage("curate"),


rule curate_pool:
    input:
        **tables("variants", "features", "duplicates"),
    output:
        **tables(*CURATION),
    log:
        "results/logs/{study}/curate_pool.log",
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        settings=plan.settings("curate", "deduplicate", "seed"),
        code=plan.code("curate_pool"),
    script:
        "../scripts/curate_pool.py"
