rule audit:
    """Run the slow checks, and add them to the report."""
    input:
        lambda _: targets.everything(),
        REPORT,


rule resample_lasso:
    input:
        **tables(*STUDY),
    output:
        **tables("stability"),
    log:
        "results/logs/{study}/resample_lasso.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **HEAVY,
    params:
        settings=plan.settings("audit.resamples", seeded=True),
        code=plan.code("resample_lasso"),
    script:
        "../scripts/resample_lasso.py"


rule simulate_nulls:
    input:
        **tables(*STUDY, "coefficients"),
    output:
        **tables("calibration"),
    log:
        "results/logs/{study}/simulate_nulls.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **HEAVY,
    params:
        settings=plan.settings("audit.runs", seeded=True),
        code=plan.code("simulate_nulls"),
    script:
        "../scripts/simulate_nulls.py"


rule analyse_power:
    input:
        **tables(*STUDY, "fits", "coefficients"),
    output:
        **tables("power", "sample_sizes"),
    log:
        "results/logs/{study}/analyse_power.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        settings=plan.settings("audit.power"),
        code=plan.code("analyse_power"),
    script:
        "../scripts/analyse_power.py"


rule draw_audit:
    input:
        **tables(*AUDIT, "robustness", "codebook"),
        taxonomy=plan.resource("taxonomy.csv"),
    output:
        **figures("audit"),
    log:
        "results/logs/{study}/draw_audit.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("audit"),
    script:
        "../scripts/draw.py"
