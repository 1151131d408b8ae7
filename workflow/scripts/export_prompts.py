from harmspectrum.pipeline.collecting import read_consent, read_prompts
from harmspectrum.pipeline.job import running
from harmspectrum.ratings.platforms import label_studio
from harmspectrum.ratings.platforms.qualtrics.survey import export_survey
from harmspectrum.ratings.questionnaire import read_questionnaire

with running(snakemake) as job:
    items, questionnaire = read_prompts(job.inputs), read_questionnaire(job.inputs["questionnaire"])
    consent = read_consent(job.inputs["consent"])
    texts = {
        "qualtrics": export_survey(items, questionnaire, consent, **job.settings),
        "tasks": label_studio.export_tasks(items),
        "labelling": label_studio.export_config(),
    }
    for name, text in texts.items():
        job.outputs[name].write_text(text, encoding="utf-8")
    job.summary = "\n".join(f"Wrote {path}" for path in job.outputs.values())
