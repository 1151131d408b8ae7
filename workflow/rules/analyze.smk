rule analyze:
    """Run every analysis on every study."""
    input:
        lambda _: targets.analyses(),


rule measure_agreement:
    input:
        **tables(*STUDY),
    output:
        **tables(*AGREEMENT),
    log:
        "results/logs/{study}/measure_agreement.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        settings=plan.settings("analysis.resamples", seeded=True),
        code=plan.code("measure_agreement"),
    script:
        "../scripts/measure_agreement.py"


rule fit_regressions:
    input:
        **tables(*STUDY),
    output:
        **tables(*REGRESSIONS),
    log:
        "results/logs/{study}/fit_regressions.log",
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        code=plan.code("fit_regressions"),
    script:
        "../scripts/fit_regressions.py"


rule recover_effects:
    input:
        **tables("planted", "fits", "coefficients"),
    output:
        **tables("recovery"),
    log:
        "results/logs/{study}/recover_effects.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        code=plan.code("recover_effects"),
    script:
        "../scripts/recover_effects.py"


rule draw_agreement:
    input:
        **tables("item_summary", "levels", "level_trends", "agreement", "decomposition"),
    output:
        **figures("agreement"),
    log:
        "results/logs/{study}/draw_agreement.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("agreement"),
    script:
        "../scripts/draw.py"


rule draw_regressions:
    input:
        **tables("fits", "coefficients", "lasso_path", "codebook"),
        taxonomy=plan.resource("taxonomy.csv"),
    output:
        **figures("regressions"),
    log:
        "results/logs/{study}/draw_regressions.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("regressions"),
    script:
        "../scripts/draw.py"


rule draw_recovery:
    input:
        **tables("recovery"),
        taxonomy=plan.resource("taxonomy.csv"),
    output:
        **figures("recovery"),
    log:
        "results/logs/{study}/draw_recovery.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("recovery"),
    script:
        "../scripts/draw.py"


rule check_terms:
    input:
        **tables(*STUDY, "fits", "coefficients"),
    output:
        **tables("robustness"),
    log:
        "results/logs/{study}/check_terms.log",
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        settings=plan.settings("analysis.shuffles", seeded=True),
        code=plan.code("check_terms"),
    script:
        "../scripts/check_terms.py"


rule measure_order:
    input:
        **tables(*STUDY),
    output:
        **tables(*ORDER),
    log:
        "results/logs/{study}/measure_order.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        code=plan.code("measure_order"),
    script:
        "../scripts/measure_order.py"


rule draw_checks:
    input:
        **tables("robustness", "order_effects", "order_curves", "contested"),
    output:
        **figures("checks"),
    log:
        "results/logs/{study}/draw_checks.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("checks"),
    script:
        "../scripts/draw.py"
