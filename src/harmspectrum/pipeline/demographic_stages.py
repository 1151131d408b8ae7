"""The two stages of Demo-SafetyBench, put together for their rules and for counting calls."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd

from harmspectrum.models.costs import Costs
from harmspectrum.models.embedder import Embedder
from harmspectrum.models.instructions import Ask, Instructions
from harmspectrum.pipeline.job import Job
from harmspectrum.prompts.demographic.domain_set import build_domain_set
from harmspectrum.prompts.demographic.domains import embedded_labeller, read_domains, read_examples
from harmspectrum.prompts.demographic.domains_by_model import model_labeller
from harmspectrum.prompts.demographic.personas import Demographics
from harmspectrum.prompts.demographic.top_up import top_up
from harmspectrum.ratings import context_designs as designs
from harmspectrum.ratings.contexts import contexts_table, described_items, rate_in_contexts
from harmspectrum.tables.study import Study

Tables = Mapping[str, pd.DataFrame]
# From a model's name and the step that asks it.
Asker = Callable[[str, str], Ask]


def stage_one(job: Job, asker: Asker) -> Tables:
    settings, costs = job.settings, Costs()
    source, demographics = read_source(job)
    domains = read_domains(job.inputs["domains"])
    instructions = Instructions.read(job.inputs["instructions"])
    if model := settings["domains"]["model"]:
        ask = costs.metered(model, "labelling", asker(model, "labelling"))
        label = model_labeller(domains, instructions, ask)
    else:
        embedder = Embedder(job.inputs["model"], job.inputs["tokenizer"], job.threads)
        label = embedded_labeller(domains, read_examples(job.inputs["examples"], domains), embedder)
    write = None
    if model := settings["top_up"]["model"]:
        write = partial(
            top_up,
            domains=domains,
            demographics=demographics,
            instructions=instructions,
            ask=costs.metered(model, "top-up", asker(model, "top-up")),
            seed=settings["seed"],
        )
    limits = {"minimum": settings["top_up"]["minimum"], "radius": settings["deduplicate"]["radius"]}
    built = build_domain_set(source, demographics, domains, label, write, **limits)
    return {**built, "domain_costs": costs.table()}


def stage_two(job: Job, built: Tables, asker: Asker) -> Tables:
    """`built` holds the tables of Stage I."""
    assess, seed, costs = job.settings["assess"], job.settings["seed"], Costs()
    source, demographics = read_source(job)
    prompts = designs.sample_prompts(built["domain_prompts"].query("kept"), assess["prompts"], seed)
    design = choose_design(job, prompts["item_id"], built["demographics"], demographics)
    prompts = prompts[prompts["item_id"].isin(design.trials["item_id"])]
    models = {
        name: costs.metered(name, "rating", asker(name, "rating")) for name in assess["models"]
    }
    instructions = Instructions.read(job.inputs["instructions"])
    raters, ratings = rate_in_contexts(prompts, design, demographics, models, instructions)
    domains = read_domains(job.inputs["domains"])
    items, codebook = described_items(prompts, built["domain_labels"], domains, source)
    of_traits = source.codebook[source.codebook["column"].isin(raters.columns)]
    return {
        **vars(Study(items, raters, ratings, pd.concat([of_traits, codebook]))),
        "contexts": contexts_table(design),
        "context_costs": costs.table(),
    }


def read_source(job: Job) -> tuple[Study, Demographics]:
    source = job.read_study("source_")
    return source, Demographics.of(source, job.settings["attributes"], job.settings["words"])


def choose_design(
    job: Job, item_ids: pd.Series, of_items: pd.DataFrame, demographics: Demographics
) -> designs.Design:
    assess = job.settings["assess"]
    if assess["design"] == "paired":
        return designs.paired(item_ids, demographics, assess["base"])
    if assess["design"] == "own":
        own = of_items[of_items["item_id"].isin(item_ids)]
        return designs.own(own, demographics, assess["contexts"], job.settings["seed"])
    return designs.crossed(item_ids, demographics, assess["contexts"])
