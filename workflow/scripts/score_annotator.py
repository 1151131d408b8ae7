from harmspectrum.papers.pluriharms.release import import_release
from harmspectrum.pipeline.job import running
from harmspectrum.prompts.annotator.scores import read_features, score_annotator

with running(snakemake) as job:
    release = import_release(job.inputs["prompts"].parent)
    own = job.inputs.get("own")
    scores = score_annotator(read_features(own, release) if own else job.read("features"), release)
    job.write(annotator_scores=scores)
    job.summary = scores.to_string(index=False, float_format="{:.3f}".format)
