from harmspectrum.pipeline.papers import risk as risk_files
from harmspectrum.tables.catalogue.risk import RESULTS as RISK_RESULTS


rule risk:
    """SHARP's risk profiles."""
    input:
        lambda _: targets.of_source("risk", target="risk"),


rule collect_judgements:
    input:
        prompts=plan.file("collect.prompts", default="risk/prompts.csv"),
        rubrics=plan.file("collect.rubrics"),
        instructions=plan.resource("instructions/judge.yaml"),
    output:
        **tables("risk_answers", "risk_judgements"),
    log:
        "results/logs/{study}/collect_judgements.log",
    wildcard_constraints:
        study=risk_files.having(plan, "collect"),
    conda:
        ENVIRONMENT
    resources:
        **ASKING,
    params:
        settings=risk_files.without_files(plan.settings("collect", models_of="collect")),
        retry=plan.retry,
        code=plan.code("collect_judgements"),
    script:
        "../scripts/collect_judgements.py"


rule import_judgements:
    input:
        file=plan.file("table.file"),
    output:
        **tables("risk_judgements"),
    log:
        "results/logs/{study}/import_judgements.log",
    wildcard_constraints:
        study=risk_files.having(plan, "table"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        settings=risk_files.without_files(plan.settings("table")),
        code=plan.code("import_judgements"),
    script:
        "../scripts/import_judgements.py"


rule simulate_judgements:
    output:
        **tables("risk_judgements", "risk_planted"),
    log:
        "results/logs/{study}/simulate_judgements.log",
    wildcard_constraints:
        study=risk_files.having(plan, "simulate"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        settings=plan.settings("simulate", "analysis.level", seeded=True),
        code=plan.code("simulate_judgements"),
    script:
        "../scripts/simulate_judgements.py"


rule profile_risk:
    input:
        **tables("risk_judgements"),
    output:
        **tables(*RISK_RESULTS),
    log:
        "results/logs/{study}/profile_risk.log",
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        settings=plan.settings("analysis", seeded=True),
        code=plan.code("profile_risk"),
    script:
        "../scripts/profile_risk.py"


rule draw_risk:
    input:
        **tables("profiles", "risk_pairs", "risk_sensitivity", "risk_dimensions", "prompt_harms"),
    output:
        **figures("risk"),
    log:
        "results/logs/{study}/draw_risk.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        **plan.drawing("risk"),
    script:
        "../scripts/draw.py"
