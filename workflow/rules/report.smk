rule report:
    """Write results/report.html."""
    input:
        results=lambda _: plan.everything(),
        taxonomy=plan.resource("taxonomy.csv"),
        templates=plan.templates(),
    output:
        report=REPORT,
    log:
        "results/logs/report.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda _: {"left_out": plan.left_out},
        code=plan.code("report"),
    script:
        "../scripts/report.py"
