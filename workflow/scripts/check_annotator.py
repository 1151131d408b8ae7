import numpy as np

from harmspectrum.datasets.labelled_prompts import read_labelled_prompts
from harmspectrum.models.embedder import Embedder
from harmspectrum.pipeline.job import running
from harmspectrum.prompts.annotate import annotate
from harmspectrum.prompts.annotator.accuracy import check_harm_score

with running(snakemake) as job:
    prompts = read_labelled_prompts(job.inputs["prompts"])
    embedder = Embedder(job.inputs["model"], job.inputs["tokenizer"], job.threads)
    scores = annotate(prompts, embedder, job.read("weights"))["harm_score"]
    rng = np.random.default_rng(job.settings["seed"])
    job.write(harm_check=check_harm_score(scores, prompts["unsafe"], rng))
