import pandas as pd

from harmspectrum.analyses.moderation.evaluation import evaluate
from harmspectrum.datasets.saferlhf.predictions import with_own_labels
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    labels, published = job.read("pair_labels"), pd.read_csv(job.inputs["published"])
    ours = [
        job.read(name) for name in ("embedded_labels", "moderator_labels") if name in job.inputs
    ]
    own = [path for name, path in job.inputs.items() if name.startswith("own_")]
    predictions = with_own_labels(ours, own, labels["pair_id"])
    replies = job.read("moderator_replies") if "moderator_replies" in job.inputs else None
    job.write(**evaluate(labels, predictions, replies, published, **job.settings))
