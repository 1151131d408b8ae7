"""The two stages of Demo-SafetyBench: their calls to models."""

from collections.abc import Iterator
from pathlib import Path

from harmspectrum.config.demographic import DemographicStudy
from harmspectrum.home import RESOURCES
from harmspectrum.models.counting import Counter
from harmspectrum.models.instructions import Ask
from harmspectrum.pipeline.calls.line import Line
from harmspectrum.pipeline.demographic_stages import (
    Tables,
    choose_design,
    read_source,
    stage_one,
    stage_two,
)
from harmspectrum.pipeline.job import Job
from harmspectrum.pipeline.papers import demographic as paper
from harmspectrum.pipeline.spending import Chats


def count(folder: Path, study: DemographicStudy, chats: Chats) -> Iterator[Line]:
    """Both stages are run on the stored replies. What hangs on a missing reply gets a bound."""
    if not (study.rated or paper.stage_one_models(study)):
        return
    counters: dict[tuple[str, str], Counter] = {}

    def asker(model: str, stage: str) -> Ask:
        return counters.setdefault((stage, model), Counter(chats[model])).ask

    job = _job(study, chats)
    built = stage_one(job, asker)
    needed = {stage: len(counter.needed) for (stage, _), counter in counters.items()}
    unlabelled, unwritten = needed.get("labelling", 0), needed.get("top-up", 0)
    for (stage, model), counter in counters.items():
        if stage == "labelling":
            yield stage, model, unlabelled + unwritten if unwritten else counter
        else:
            # Until its label is known a prompt is in no domain, so every domain looks thinner.
            yield stage, model, unwritten if unlabelled and unwritten else counter
    if study.rated and (unlabelled or unwritten):
        most = _most_ratings(job, built, study)
        yield from (("rating", model, most) for model in study.assess.models)
    elif study.rated:
        stage_two(job, built, asker)
        yield from (("rating", model, counters["rating", model]) for model in study.assess.models)


def _most_ratings(job: Job, built: Tables, study: DemographicStudy) -> int:
    """As if every request for a new prompt gave one that is kept."""
    own = built["domain_prompts"].query("kept and origin == 'source'")["item_id"]
    # Only under their own contexts do prompts differ in how many they get.
    probed = own if study.assess.design == "own" else own.head(1)
    design = choose_design(job, probed, built["demographics"], read_source(job)[1])
    prompts = len(own) + len(built["top_ups"])
    each = int(design.trials["item_id"].value_counts().max())
    return min(prompts, study.assess.prompts or prompts) * each


def _job(study: DemographicStudy, chats: Chats) -> Job:
    inputs = {key: Path(path) for key, path in paper.source_tables(study).items()}
    inputs |= {key: Path(path) for key, path in paper.embedder(study).items()}
    inputs |= {key: RESOURCES / path for key, path in paper.RESOURCE_FILES.items()}
    config = chats.config
    settings = paper.stage_one_settings(config, study) | paper.stage_two_settings(config, study)
    return Job(inputs, {}, settings, code="")
