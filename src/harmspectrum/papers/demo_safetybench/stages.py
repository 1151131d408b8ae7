"""The two stages of Demo-SafetyBench."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import pandas as pd

from harmspectrum.models.costs import Costs
from harmspectrum.models.embedder import Embedder
from harmspectrum.models.instructions import Ask, AskOf, Instructions
from harmspectrum.papers.demo_safetybench import context_designs as designs
from harmspectrum.papers.demo_safetybench import contexts
from harmspectrum.papers.demo_safetybench.domain_set import build_domain_set
from harmspectrum.papers.demo_safetybench.domains import (
    embedded_labeller,
    read_domains,
    read_examples,
)
from harmspectrum.papers.demo_safetybench.domains_by_model import model_labeller
from harmspectrum.papers.demo_safetybench.personas import Demographics
from harmspectrum.papers.demo_safetybench.settings import Assess, DemographicStudy
from harmspectrum.papers.demo_safetybench.top_up import top_up
from harmspectrum.tables.study import Study

Tables = dict[str, pd.DataFrame]


def stage_one(
    source: Study,
    settings: DemographicStudy,
    files: Mapping[str, Path],
    ask_of: AskOf,
    seed: int,
    workers: int,
) -> Tables:
    """Label the source's prompts with domains, top up the thin ones, and drop near-duplicates."""
    costs = Costs()
    built = label_and_top_up(
        source,
        settings,
        files,
        lambda model, stage: costs.metered(model, stage, ask_of(model)),
        seed,
        workers,
    )
    return {**built, "domain_costs": costs.table()}


def label_and_top_up(
    source: Study,
    settings: DemographicStudy,
    files: Mapping[str, Path],
    ask_for: Callable[[str, str], Ask],
    seed: int,
    workers: int = 1,
) -> Tables:
    """Run Stage I. `ask_for` takes a model's name, and the name of the stage that asks it."""
    demographics = Demographics.of(source, settings.attributes, settings.words)
    domains, instructions = read_domains(files["domains"]), Instructions.read(files["instructions"])
    if model := settings.domains.model:
        label = model_labeller(domains, instructions, ask_for(model, "labelling"))
    else:
        embedder = Embedder(files["model"], files["tokenizer"], workers)
        label = embedded_labeller(domains, read_examples(files["examples"], domains), embedder)
    write = None
    if model := settings.top_up.model:
        write = partial(
            top_up,
            domains=domains,
            demographics=demographics,
            instructions=instructions,
            ask=ask_for(model, "top-up"),
            seed=seed,
        )
    limits = {"minimum": settings.top_up.minimum, "radius": settings.deduplicate.radius}
    return build_domain_set(source, demographics, domains, label, write, **limits)


def stage_two(
    source: Study,
    domain_prompts: pd.DataFrame,
    domain_labels: pd.DataFrame,
    demographics: pd.DataFrame,
    settings: DemographicStudy,
    files: Mapping[str, Path],
    ask_of: AskOf,
    seed: int,
) -> Tables:
    """Have models rate the prompts of Stage I under demographic contexts."""
    assess, costs = settings.assess, Costs()
    profiles = Demographics.of(source, settings.attributes, settings.words)
    prompts = designs.sample_prompts(domain_prompts.query("kept"), assess.prompts, seed)
    design = choose_design(assess, prompts["item_id"], demographics, profiles, seed)
    prompts = prompts[prompts["item_id"].isin(design.trials["item_id"])]
    models = {name: costs.metered(name, "rating", ask_of(name)) for name in assess.models}
    instructions = Instructions.read(files["instructions"])
    raters, ratings = contexts.rate_in_contexts(prompts, design, profiles, models, instructions)
    domains = read_domains(files["domains"])
    items, codebook = contexts.described_items(prompts, domain_labels, domains, source)
    of_traits = source.codebook[source.codebook["column"].isin(raters.columns)]
    return {
        **vars(Study(items, raters, ratings, pd.concat([of_traits, codebook]))),
        "contexts": contexts.contexts_table(design),
        "context_costs": costs.table(),
    }


def choose_design(
    assess: Assess, item_ids: pd.Series, of_items: pd.DataFrame, profiles: Demographics, seed: int
) -> designs.ContextPlan:
    if assess.design == "paired":
        return designs.paired(item_ids, profiles, assess.base)
    if assess.design == "own":
        own = of_items[of_items["item_id"].isin(item_ids)]
        return designs.own(own, profiles, assess.contexts, seed)
    return designs.crossed(item_ids, profiles, assess.contexts)
