# A rule for each step that is declared in a steps.py under src/harmspectrum/.
for step in STEPS.values():

    rule:
        name:
            step.name
        input:
            unpack(plan.step_inputs(step)),
        output:
            **outputs_of(step),
        log:
            f"results/logs/{{study}}/{step.name}.log",
        wildcard_constraints:
            study=plan.served_by(step),
        conda:
            ENVIRONMENT
        threads: step.threads
        resources:
            **needs_of(step),
        params:
            **plan.step_params(step),
        script:
            "../scripts/run_step.py"
