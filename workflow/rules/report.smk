rule report:
    """Write results/report.html."""
    input:
        results=lambda _: targets.everything(),
        taxonomy=plan.resource("taxonomy.csv"),
        published=plan.resource("published/pluriharms_benchmark.csv"),
        templates=plan.templates(),
    output:
        report=page(),
    log:
        "results/logs/report.log",
    conda:
        ENVIRONMENT
    resources:
        **HEAVY,
    params:
        settings=lambda _: {"left_out": targets.left_out},
        code=plan.report_code(),
    script:
        "../scripts/report.py"
