from harmspectrum.benchmark.scoring import score
from harmspectrum.benchmark.user_predictions import with_own_predictions
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    answers, splits = job.read_study().answers(), job.read("splits")
    ours = [job.read(name) for name in job.inputs if name.endswith("predictions")]
    own = [path for name, path in job.inputs.items() if name.startswith("own_")]
    predictions = with_own_predictions(ours, own, answers, splits)
    job.write(scores=score(predictions, answers, splits, **job.settings))
