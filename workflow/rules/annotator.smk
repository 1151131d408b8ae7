rule refit_annotator:
    """Fit the annotator's heads again, into results/annotator/weights.parquet."""
    input:
        **downloads(PLURIHARMS),
        **downloads(EMBEDDER),
        descriptions=plan.resource("annotator/descriptions.csv"),
    output:
        **tables("weights", study="annotator"),
    log:
        "results/logs/refit_annotator.log",
    conda:
        ENVIRONMENT
    params:
        code=plan.code("refit_annotator"),
    script:
        "../scripts/refit_annotator.py"


rule cross_validate_annotator:
    input:
        **downloads(PLURIHARMS),
        **downloads(EMBEDDER),
        descriptions=plan.resource("annotator/descriptions.csv"),
    output:
        **tables("accuracy", study="annotator"),
    log:
        "results/logs/cross_validate_annotator.log",
    conda:
        ENVIRONMENT
    params:
        settings={"seed": plan.config.seed},
        code=plan.code("cross_validate_annotator"),
    script:
        "../scripts/cross_validate_annotator.py"


rule check_annotator:
    input:
        **downloads(EMBEDDER),
        prompts=plan.config.annotator_check or [],
        weights=plan.resource("annotator/weights.parquet"),
    output:
        **tables("harm_check", study="annotator"),
    log:
        "results/logs/check_annotator.log",
    conda:
        ENVIRONMENT
    params:
        settings={"seed": plan.config.seed},
        code=plan.code("check_annotator"),
    script:
        "../scripts/check_annotator.py"


rule draw_annotator:
    input:
        **tables("accuracy", study="annotator"),
    output:
        **figures("annotator", "annotator"),
    log:
        "results/logs/draw_annotator.log",
    conda:
        ENVIRONMENT
    params:
        **plan.drawing("annotator"),
    script:
        "../scripts/draw.py"
