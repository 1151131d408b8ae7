rule rate:
    """Have a simulated panel rate the curated set."""
    input:
        lambda _: plan.stage("rate"),


rule simulate_panel:
    input:
        **tables("curated", "features"),
    output:
        **tables(*STUDY, "codebook", "planted"),
    log:
        "results/logs/{study}/simulate_panel.log",
    wildcard_constraints:
        study=plan.pattern("build"),
    conda:
        ENVIRONMENT
    params:
        settings=plan.settings("rate", seeded=True),
        code=plan.code("simulate_panel"),
    script:
        "../scripts/simulate_panel.py"


rule draw_ratings:
    input:
        **tables("ratings"),
    output:
        **figures("ratings"),
    log:
        "results/logs/{study}/draw_ratings.log",
    conda:
        ENVIRONMENT
    params:
        **plan.drawing("ratings"),
    script:
        "../scripts/draw.py"
