from harmspectrum.pipeline.project import config_file


configfile: config_file()


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/expand.smk"
include: "workflow/rules/annotate.smk"
include: "workflow/rules/annotator.smk"
include: "workflow/rules/deduplicate.smk"
include: "workflow/rules/curate.smk"
include: "workflow/rules/rate.smk"
include: "workflow/rules/survey.smk"
include: "workflow/rules/steps.smk"
include: "workflow/rules/calls.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/targets.smk"


rule all:
    default_target: True
    input:
        lambda _: targets.everything(),
        REPORT,
