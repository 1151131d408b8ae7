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
        **shards("features"),
    log:
        "results/logs/{study}/annotate_variants.{shard}.log",
    wildcard_constraints:
        study=plan.without_model("annotate"),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **HEAVY,
    params:
        code=plan.code("annotate_variants"),
    script:
        "../scripts/annotate_variants.py"


rule gather_features:
    input:
        unpack(plan.shards("features")),
    output:
        **tables("features"),
    log:
        "results/logs/{study}/gather_features.log",
    wildcard_constraints:
        study=plan.without_model("annotate"),
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        code=plan.code("gather_features"),
    script:
        "../scripts/gather.py"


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
    resources:
        **HEAVY,
    params:
        code=plan.code("check_levels"),
    script:
        "../scripts/check_levels.py"


rule annotate_by_model:
    input:
        **tables("variants"),
        instructions=plan.resource("instructions/annotate.yaml"),
        taxonomy=plan.resource("taxonomy.csv"),
    output:
        **shards("features", *ANNOTATIONS),
    log:
        "results/logs/{study}/annotate_by_model.{shard}.log",
    wildcard_constraints:
        study=plan.by_model("annotate"),
    conda:
        ENVIRONMENT
    resources:
        **ASKING,
    params:
        settings=plan.settings("annotate.model", models_of="annotate"),
        retry=plan.retry,
        code=plan.code("annotate_by_model"),
    script:
        "../scripts/annotate_by_model.py"


rule gather_annotations:
    input:
        unpack(plan.shards("features", *ANNOTATIONS)),
    output:
        **tables("features", *ANNOTATIONS),
    log:
        "results/logs/{study}/gather_annotations.log",
    wildcard_constraints:
        study=plan.by_model("annotate"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        code=plan.code("gather_annotations"),
    script:
        "../scripts/gather.py"
