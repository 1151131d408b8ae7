rule personalise:
    """Run the personalisation benchmark."""
    input:
        lambda _: targets.benchmarks(),


rule split_prompts:
    input:
        **tables("items"),
    output:
        **tables("splits"),
    log:
        "results/logs/{study}/split_prompts.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        settings=plan.settings("benchmark.splits", "benchmark.test_share", seeded=True),
        code=plan.code("split_prompts"),
    script:
        "../scripts/split_prompts.py"


rule predict_ratings:
    input:
        unpack(plan.embedder),
        **tables(*STUDY, "splits"),
        anchors=plan.resource("benchmark/anchors.csv"),
    output:
        **tables("predictions", "choices"),
    log:
        "results/logs/{study}/predict_ratings.log",
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        settings=plan.settings(seeded=True),
        code=plan.code("predict_ratings"),
    script:
        "../scripts/predict_ratings.py"


rule predict_by_models:
    input:
        unpack(plan.embedder),
        **tables(*STUDY, "splits"),
        instructions=plan.resource("instructions/benchmark.yaml"),
        rating=plan.resource("instructions/rate.yaml"),
    output:
        **tables("model_predictions"),
    log:
        "results/logs/{study}/predict_by_models.log",
    conda:
        ENVIRONMENT
    resources:
        **ASKING,
    params:
        settings=plan.settings("benchmark.prompted", seeded=True, models_of="benchmark.prompted"),
        retry=plan.retry,
        code=plan.code("predict_by_models"),
    script:
        "../scripts/predict_by_models.py"


rule score_predictions:
    input:
        unpack(plan.predictions),
        **tables(*STUDY, "splits"),
    output:
        **tables("scores"),
    log:
        "results/logs/{study}/score_predictions.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        settings=plan.settings("analysis.resamples", seeded=True),
        code=plan.code("score_predictions"),
    script:
        "../scripts/score_predictions.py"


rule draw_benchmark:
    input:
        **tables("scores"),
    output:
        **figures("benchmark"),
    log:
        "results/logs/{study}/draw_benchmark.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("benchmark"),
    script:
        "../scripts/draw.py"
