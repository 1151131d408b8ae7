rule paper:
    """Rebuild the PluriHarms results from the released ratings."""
    input:
        lambda _: targets.paper(),


rule import_pluriharms:
    input:
        **downloads(PLURIHARMS),
    output:
        **tables(*STUDY, "codebook"),
    log:
        "results/logs/{study}/import_pluriharms.log",
    wildcard_constraints:
        study=plan.pattern("pluriharms"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        code=plan.code("import_pluriharms"),
    script:
        "../scripts/import_pluriharms.py"


rule replicate:
    input:
        unpack(targets.calibration),
        **tables("agreement", "levels", "level_trends", "fits", "coefficients"),
        claims=plan.resource("published/pluriharms.csv"),
    output:
        **tables("replication"),
    log:
        "results/logs/{study}/replicate.log",
    wildcard_constraints:
        study=plan.pattern("pluriharms"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        code=plan.code("replicate"),
    script:
        "../scripts/replicate.py"


rule draw_replication:
    input:
        **tables("replication"),
    output:
        **figures("replication"),
    log:
        "results/logs/{study}/draw_replication.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("replication"),
    script:
        "../scripts/draw.py"
