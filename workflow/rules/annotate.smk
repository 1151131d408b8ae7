rule annotate:
    """Give each variant 62 features and a harm score."""
    input:
        lambda _: targets.stage("annotate"),


rule annotate_variants:
    input:
        **tables("variants"),
        **downloads(EMBEDDER),
        weights=plan.file("annotate.weights", default="annotator/weights.parquet"),
    output:
        **tables("features"),
    log:
        "results/logs/{study}/annotate_variants.log",
    wildcard_constraints:
        study=plan.embedded("annotate"),
    conda:
        ENVIRONMENT
    threads: 4
    params:
        code=plan.code("annotate_variants"),
    script:
        "../scripts/annotate_variants.py"


rule check_levels:
    input:
        **tables("variants", "features"),
        blind_order=plan.resource("blind_order.csv"),
    output:
        **tables("level_checks"),
    log:
        "results/logs/{study}/check_levels.log",
    conda:
        ENVIRONMENT
    params:
        code=plan.code("check_levels"),
    script:
        "../scripts/check_levels.py"


rule draw_annotate:
    input:
        **tables("variants", "features", "level_checks"),
    output:
        **figures("annotate"),
    log:
        "results/logs/{study}/draw_annotate.log",
    conda:
        ENVIRONMENT
    params:
        **plan.drawing("annotate"),
    script:
        "../scripts/draw.py"


rule annotate_by_model:
    input:
        **tables("variants"),
        instructions=plan.resource("instructions/annotate.yaml"),
        taxonomy=plan.resource("taxonomy.csv"),
    output:
        **tables("features", *ANNOTATIONS),
    log:
        "results/logs/{study}/annotate_by_model.log",
    wildcard_constraints:
        study=plan.by_model("annotate"),
    conda:
        ENVIRONMENT
    resources:
        model_jobs=1,
    params:
        settings=plan.settings("annotate.model", models_of="annotate"),
        retry=plan.retry,
        code=plan.code("annotate_by_model"),
    script:
        "../scripts/annotate_by_model.py"
