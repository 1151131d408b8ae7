from harmspectrum.analyses.risk.scores import Settings
from harmspectrum.analyses.risk.study import profile_risk
from harmspectrum.pipeline.job import log, running

with running(snakemake) as job:
    tables = profile_risk(job.read("risk_judgements"), Settings(**job.settings))
    job.write(**tables)
    for note in tables["risk_notes"].query("not left_out")["note"]:
        log.warning("%s: %s", snakemake.wildcards.study, note)
