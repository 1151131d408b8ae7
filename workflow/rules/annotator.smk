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
    resources:
        **LIGHT,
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
    resources:
        **LIGHT,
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
    resources:
        **LIGHT,
    params:
        settings={"seed": plan.config.seed},
        code=plan.code("check_annotator"),
    script:
        "../scripts/check_annotator.py"


rule annotate_release:
    input:
        **downloads(PLURIHARMS),
        instructions=plan.resource("instructions/annotate.yaml"),
        taxonomy=plan.resource("taxonomy.csv"),
    output:
        **tables("features", *ANNOTATIONS, study="annotator"),
    log:
        "results/logs/annotate_release.log",
    conda:
        ENVIRONMENT
    resources:
        **ASKING,
    params:
        settings={
            "model": plan.config.scored_annotator,
            **plan.identities([plan.config.scored_annotator]),
        },
        retry=plan.retry,
        code=plan.code("annotate_release"),
    script:
        "../scripts/annotate_by_model.py"


rule score_annotator:
    """Score the model or table that `scored_annotator` names against the released features."""
    input:
        unpack(plan.scored_features),
        **downloads(PLURIHARMS),
    output:
        **tables("annotator_scores", study="annotator"),
    log:
        "results/logs/score_annotator.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        code=plan.code("score_annotator"),
    script:
        "../scripts/score_annotator.py"
