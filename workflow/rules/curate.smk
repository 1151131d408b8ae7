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
        settings=plan.settings("curate", "deduplicate", seeded=True),
        code=plan.code("curate_pool"),
    script:
        "../scripts/curate_pool.py"


rule draw_curate:
    input:
        **tables("curation_comparison", "curation_history", "curation_balance"),
        taxonomy=plan.resource("taxonomy.csv"),
    output:
        **figures("curate"),
    log:
        "results/logs/{study}/draw_curate.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("curate"),
    script:
        "../scripts/draw.py"
