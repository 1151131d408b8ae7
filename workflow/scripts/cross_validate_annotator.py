import numpy as np
import pandas as pd

from harmspectrum.models.embedder import Embedder
from harmspectrum.papers.pluriharms.release import import_release
from harmspectrum.pipeline.job import running
from harmspectrum.prompts.annotator.accuracy import cross_validate

with running(snakemake) as job:
    study = import_release(job.inputs["prompts"].parent)
    embedder = Embedder(job.inputs["model"], job.inputs["tokenizer"], job.threads)
    descriptions = pd.read_csv(job.inputs["descriptions"])
    rng = np.random.default_rng(job.settings["seed"])
    job.write(accuracy=cross_validate(study.items, study.ratings, descriptions, embedder, rng))
