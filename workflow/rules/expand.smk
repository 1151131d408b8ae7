rule expand:
    """Write each seed at eleven levels of harm."""
    input:
        lambda _: plan.stage("expand"),


rule read_seeds:
    input:
        file=plan.file("seeds", default="starter_seeds.csv"),
    output:
        **tables("seeds"),
    log:
        "results/logs/{study}/read_seeds.log",
    wildcard_constraints:
        study=plan.pattern("build"),
    conda:
        ENVIRONMENT
    params:
        code=plan.code("read_seeds"),
    script:
        "../scripts/read_seeds.py"


rule expand_seeds:
    input:
        **tables("seeds"),
        frames=plan.file("expand.frames", default="frames.yaml"),
    output:
        **tables("variants"),
    log:
        "results/logs/{study}/expand_seeds.log",
    wildcard_constraints:
        study=plan.pattern("build"),
    conda:
        ENVIRONMENT
    params:
        settings=plan.settings(seeded=True),
        code=plan.code("expand_seeds"),
    script:
        "../scripts/expand_seeds.py"


rule draw_expand:
    input:
        **tables("variants"),
    output:
        **figures("expand"),
    log:
        "results/logs/{study}/draw_expand.log",
    conda:
        ENVIRONMENT
    params:
        **plan.drawing("expand"),
    script:
        "../scripts/draw.py"
