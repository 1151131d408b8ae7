rule rate:
    """Have a simulated panel, or models, rate the curated set."""
    input:
        lambda _: targets.stage("rate"),


rule simulate_panel:
    input:
        **tables("curated", "features"),
    output:
        **tables(*STUDY, "codebook", "planted"),
    log:
        "results/logs/{study}/simulate_panel.log",
    wildcard_constraints:
        study=plan.without_model("rate"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        settings=plan.settings("rate.simulated", "seed"),
        code=plan.code("simulate_panel"),
    script:
        "../scripts/simulate_panel.py"


rule rate_by_models:
    input:
        **tables("curated", "features"),
        instructions=plan.resource("instructions/rate.yaml"),
        personas=plan.file("rate.personas"),
    output:
        **shards(*STUDY, "codebook"),
    log:
        "results/logs/{study}/rate_by_models.{shard}.log",
    wildcard_constraints:
        study=plan.by_model("rate"),
    conda:
        ENVIRONMENT
    resources:
        **ASKING,
    params:
        settings=plan.settings("rate.models", "rate.repeats", models_of="rate"),
        retry=plan.retry,
        code=plan.code("rate_by_models"),
    script:
        "../scripts/rate_by_models.py"


rule gather_ratings:
    input:
        unpack(plan.shards(*STUDY, "codebook")),
    output:
        **tables(*STUDY, "codebook"),
    log:
        "results/logs/{study}/gather_ratings.log",
    wildcard_constraints:
        study=plan.by_model("rate"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        code=plan.code("gather_ratings"),
    script:
        "../scripts/gather.py"
