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
