rule deduplicate:
    """Find the near-duplicates in the pool."""
    input:
        lambda _: targets.stage("deduplicate"),


rule deduplicate_variants:
    input:
        **tables("variants"),
    output:
        **tables("duplicates", "losses"),
    log:
        "results/logs/{study}/deduplicate_variants.log",
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        settings=plan.settings("deduplicate"),
        code=plan.code("deduplicate_variants"),
    script:
        "../scripts/deduplicate_variants.py"


rule draw_deduplicate:
    input:
        **tables("losses"),
    output:
        **figures("deduplicate"),
    log:
        "results/logs/{study}/draw_deduplicate.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("deduplicate"),
    script:
        "../scripts/draw.py"
