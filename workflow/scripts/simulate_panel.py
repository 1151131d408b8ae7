from harmspectrum.pipeline.job import running
from harmspectrum.ratings.simulate import simulate_panel

with running(snakemake) as job:
    items = job.read("curated").merge(job.read("features"), on="item_id")
    study, planted = simulate_panel(items, **job.settings)
    job.write_study(study)
    job.write(planted=planted)
