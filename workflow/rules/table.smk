rule import_table:
    input:
        unpack(plan.user_files),
    output:
        **tables(*STUDY, "codebook", "import_notes"),
    log:
        "results/logs/{study}/import_table.log",
    wildcard_constraints:
        study=plan.pattern("table"),
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        settings=plan.user_options,
        code=plan.code("import_table"),
    script:
        "../scripts/import_table.py"
