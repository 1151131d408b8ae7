import pandas as pd

from harmspectrum.models.embedder import Embedder
from harmspectrum.papers.pluriharms.release import import_release
from harmspectrum.pipeline.job import running
from harmspectrum.prompts.annotator.heads import fit_heads

with running(snakemake) as job:
    study = import_release(job.inputs["prompts"].parent)
    embedder = Embedder(job.inputs["model"], job.inputs["tokenizer"], job.threads)
    descriptions = pd.read_csv(job.inputs["descriptions"])
    job.write(weights=fit_heads(study.items, study.ratings, descriptions, embedder))
