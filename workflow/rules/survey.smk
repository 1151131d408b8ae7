rule collect:
    """Read people's answers into the three tables, and screen them."""
    input:
        lambda _: targets.collected(),


rule export:
    """Write the prompts for Qualtrics and Label Studio."""
    input:
        lambda _: targets.exports(),


rule read_answers:
    input:
        unpack(plan.survey_files),
    output:
        **tables(*STUDY, "codebook", *COLLECTED),
    log:
        "results/logs/{study}/read_answers.log",
    wildcard_constraints:
        study=plan.pattern("survey"),
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        settings=plan.survey_settings,
        code=plan.code("read_answers"),
    script:
        "../scripts/read_answers.py"


rule export_prompts:
    input:
        unpack(plan.survey_prompts),
        consent=plan.file("survey.consent", default="survey/consent.txt"),
        questionnaire=plan.file("survey.questionnaire", default="survey/questionnaire.yaml"),
    output:
        **exports(),
    log:
        "results/logs/{study}/export_prompts.log",
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    params:
        settings=plan.settings("survey.design.checks"),
        code=plan.code("export_prompts"),
    script:
        "../scripts/export_prompts.py"
