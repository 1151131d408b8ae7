from harmspectrum.pipeline.papers import moderation as moderation_files


rule moderate:
    """Score moderators on PKU-SafeRLHF."""
    input:
        lambda _: targets.of_source("saferlhf", target="moderate"),


rule import_saferlhf:
    input:
        unpack(moderation_files.release(plan)),
    output:
        **tables("pairs", "pair_labels"),
    log:
        "results/logs/{study}/import_saferlhf.log",
    wildcard_constraints:
        study=plan.pattern("saferlhf"),
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        settings=plan.settings("sample", "folds", seeded=True),
        code=plan.code("import_saferlhf"),
    script:
        "../scripts/import_saferlhf.py"


rule moderate_by_embeddings:
    input:
        **downloads(EMBEDDER),
        **tables("pairs", "pair_labels"),
    output:
        **tables("embedded_labels"),
    log:
        "results/logs/{study}/moderate_by_embeddings.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **HEAVY,
    params:
        code=plan.code("moderate_by_embeddings"),
    script:
        "../scripts/moderate_by_embeddings.py"


rule moderate_by_models:
    input:
        **tables("pairs"),
        instructions=plan.resource("instructions/moderate.yaml"),
    output:
        **tables("moderator_replies", "moderator_labels"),
    log:
        "results/logs/{study}/moderate_by_models.log",
    conda:
        ENVIRONMENT
    resources:
        **ASKING,
    params:
        settings=plan.settings("models", models_of="models"),
        retry=plan.retry,
        code=plan.code("moderate_by_models"),
    script:
        "../scripts/moderate_by_models.py"


rule score_moderators:
    input:
        unpack(moderation_files.predictions(plan)),
        **tables("pair_labels"),
        published=plan.resource("published/saferlhf.csv"),
    output:
        **tables(*moderation_files.SCORES),
    log:
        "results/logs/{study}/score_moderators.log",
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        settings=plan.settings("resamples", seeded=True),
        code=plan.code("score_moderators"),
    script:
        "../scripts/score_moderators.py"


rule draw_moderation:
    input:
        **tables(*moderation_files.SCORES),
    output:
        **figures("moderation"),
    log:
        "results/logs/{study}/draw_moderation.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("moderation"),
    script:
        "../scripts/draw.py"
