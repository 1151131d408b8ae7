rule pluralism:
    """Measure how far demographic groups differ, in every study that has them."""
    input:
        lambda _: targets.pluralism(),


rule measure_pluralism:
    input:
        unpack(plan.people),
        **tables(*STUDY, "codebook"),
    output:
        **tables(*PLURALISM),
    log:
        "results/logs/{study}/measure_pluralism.log",
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        settings=plan.settings("pluralism.measures", "analysis", seeded=True),
        code=plan.code("measure_pluralism"),
    script:
        "../scripts/measure_pluralism.py"


rule draw_pluralism:
    input:
        **tables(*PLURALISM, "codebook"),
    output:
        **figures("pluralism"),
    log:
        "results/logs/{study}/draw_pluralism.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("pluralism"),
    script:
        "../scripts/draw.py"
