rule expand:
    """Write each seed at eleven levels of harm."""
    input:
        lambda _: targets.stage("expand"),


rule read_seeds:
    input:
        file=plan.file("seeds", default="starter_seeds.csv"),
    output:
        **tables("seeds"),
    log:
        "results/logs/{study}/read_seeds.log",
    wildcard_constraints:
        study=plan.without_model("expand"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        code=plan.code("read_seeds"),
    script:
        "../scripts/read_seeds.py"


rule expand_seeds:
    input:
        **tables("seeds"),
        frames=plan.file("expand.frames", default="frames.yaml"),
    output:
        **shards("variants"),
    log:
        "results/logs/{study}/expand_seeds.{shard}.log",
    wildcard_constraints:
        study=plan.without_model("expand"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        settings=plan.settings("seed"),
        code=plan.code("expand_seeds"),
    script:
        "../scripts/expand_seeds.py"


rule gather_variants:
    input:
        unpack(plan.shards("variants")),
    output:
        **tables("variants"),
    log:
        "results/logs/{study}/gather_variants.log",
    wildcard_constraints:
        study=plan.pattern("build"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        code=plan.code("gather_variants"),
    script:
        "../scripts/gather.py"


rule read_seed_prompts:
    input:
        file=plan.file("seeds", default="starter_seeds.csv"),
    output:
        **tables("seeds"),
    log:
        "results/logs/{study}/read_seed_prompts.log",
    wildcard_constraints:
        study=plan.by_model("expand"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        code=plan.code("read_seed_prompts"),
    script:
        "../scripts/read_seed_prompts.py"


rule expand_by_model:
    input:
        **tables("seeds"),
        instructions=plan.resource("instructions/expand.yaml"),
    output:
        **shards("variants"),
    log:
        "results/logs/{study}/expand_by_model.{shard}.log",
    wildcard_constraints:
        study=plan.by_model("expand"),
    conda:
        ENVIRONMENT
    resources:
        **ASKING,
    params:
        settings=plan.settings("expand.model", models_of="expand"),
        retry=plan.retry,
        code=plan.code("expand_by_model"),
    script:
        "../scripts/expand_by_model.py"
