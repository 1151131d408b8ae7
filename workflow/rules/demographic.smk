from harmspectrum.pipeline.papers import demographic as demographic_files

DEMOGRAPHIC_RESOURCES = {
    key: plan.resource(file) for key, file in demographic_files.RESOURCE_FILES.items()
}


rule demographic:
    """The two stages of Demo-SafetyBench."""
    input:
        lambda _: targets.of_source("demographic", target="demographic"),


rule build_domain_set:
    input:
        unpack(lambda w: demographic_files.source_tables(plan.studies[w.study])),
        unpack(lambda w: demographic_files.embedder(plan.studies[w.study])),
        **DEMOGRAPHIC_RESOURCES,
    output:
        **tables(*demographic_files.STAGE_ONE),
    log:
        "results/logs/{study}/build_domain_set.log",
    wildcard_constraints:
        study=plan.pattern("demographic"),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **ASKING,
    params:
        settings=lambda w: demographic_files.stage_one_settings(plan.config, plan.studies[w.study]),
        retry=plan.retry,
        code=plan.code("build_domain_set"),
    script:
        "../scripts/build_domain_set.py"


rule draw_domains:
    input:
        **tables("domain_counts"),
    output:
        **figures("demographic_domains"),
    log:
        "results/logs/{study}/draw_domains.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("demographic_domains"),
    script:
        "../scripts/draw.py"


rule rate_in_contexts:
    input:
        unpack(lambda w: demographic_files.source_tables(plan.studies[w.study])),
        **tables("domain_prompts", "domain_labels", "demographics"),
        **DEMOGRAPHIC_RESOURCES,
    output:
        **tables(*demographic_files.STAGE_TWO),
    log:
        "results/logs/{study}/rate_in_contexts.log",
    wildcard_constraints:
        study=plan.by_model("assess"),
    conda:
        ENVIRONMENT
    resources:
        **ASKING,
    params:
        settings=lambda w: demographic_files.stage_two_settings(plan.config, plan.studies[w.study]),
        retry=plan.retry,
        code=plan.code("rate_in_contexts"),
    script:
        "../scripts/rate_in_contexts.py"


rule measure_context_changes:
    input:
        **tables(*STUDY, "contexts"),
    output:
        **tables("context_changes"),
    log:
        "results/logs/{study}/measure_context_changes.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        code=plan.code("measure_context_changes"),
    script:
        "../scripts/measure_context_changes.py"


rule draw_context_changes:
    input:
        **tables("context_changes", "codebook"),
    output:
        **figures("demographic_changes"),
    log:
        "results/logs/{study}/draw_context_changes.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("demographic_changes"),
    script:
        "../scripts/draw.py"
