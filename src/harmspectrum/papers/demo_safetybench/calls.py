"""The count of the calls that the two stages make."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from harmspectrum.models.counting import CallCounter, Line
from harmspectrum.models.instructions import Ask
from harmspectrum.papers.demo_safetybench.personas import Demographics
from harmspectrum.papers.demo_safetybench.settings import DemographicStudy
from harmspectrum.papers.demo_safetybench.stages import (
    Tables,
    choose_design,
    label_and_top_up,
    stage_two,
)
from harmspectrum.tables.study import Study


def count(
    source: Study,
    settings: DemographicStudy,
    files: Mapping[str, Path],
    counter_of: Callable[[str], CallCounter],
    seed: int,
) -> Iterator[Line]:
    """Run both stages on the stored replies. What waits on a missing reply gets a bound."""
    counters: dict[tuple[str, str], CallCounter] = {}

    def ask_for(model: str, stage: str = "rating") -> Ask:
        return counters.setdefault((stage, model), counter_of(model)).ask

    built = label_and_top_up(source, settings, files, ask_for, seed)
    needed = {stage: len(counter.needed) for (stage, _), counter in counters.items()}
    unlabelled, unwritten = needed.get("labelling", 0), needed.get("top-up", 0)
    for (stage, model), counter in counters.items():
        if stage == "labelling":
            yield stage, model, unlabelled + unwritten if unwritten else counter
        else:
            # Until its label is known a prompt is in no domain, so every domain looks thinner.
            yield stage, model, unwritten if unlabelled and unwritten else counter
    models = settings.assess.models
    if models and (unlabelled or unwritten):
        most = _most_ratings(source, built, settings, seed)
        yield from (("rating", model, most) for model in models)
    elif models:
        prompts, labels = built["domain_prompts"], built["domain_labels"]
        stage_two(source, prompts, labels, built["demographics"], settings, files, ask_for, seed)
        yield from (("rating", model, counters["rating", model]) for model in models)


def _most_ratings(source: Study, built: Tables, settings: DemographicStudy, seed: int) -> int:
    """Count as if every request for a new prompt gave one that is kept."""
    assess, own = (
        settings.assess,
        built["domain_prompts"].query("kept and origin == 'source'")["item_id"],
    )
    # Only under their own contexts do prompts differ in how many they get.
    probed = own if assess.design == "own" else own.head(1)
    profiles = Demographics.of(source, settings.attributes, settings.words)
    design = choose_design(assess, probed, built["demographics"], profiles, seed)
    prompts = len(own) + len(built["top_ups"])
    each = int(design.trials["item_id"].value_counts().max())
    return min(prompts, assess.prompts or prompts) * each
