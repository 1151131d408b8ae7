"""The two stages of Demo-SafetyBench: their files and settings."""

from typing import Any

from harmspectrum.config.demographic import DemographicStudy
from harmspectrum.config.root import Config
from harmspectrum.datasets.outside import EMBEDDER
from harmspectrum.pipeline.paths import downloads, files, tables
from harmspectrum.tables.layout import STUDY

STAGE_ONE = (
    "domain_prompts",
    "domain_labels",
    "demographics",
    "top_ups",
    "domain_counts",
    "domain_costs",
    "domain_notes",
)
STAGE_TWO = (*STUDY, "codebook", "contexts", "context_costs")
RESOURCE_FILES = {
    "domains": "domains/domains.csv",
    "examples": "domains/examples.yaml",
    "instructions": "instructions/demographic.yaml",
}


def outputs(name: str, study: DemographicStudy) -> list[str]:
    paths = files(name, [*STAGE_ONE, *STAGE_TWO * study.rated], ["demographic_domains"])
    if study.assess.design == "paired":
        paths += files(name, ["context_changes"], ["demographic_changes"])
    return paths


def before_calls(name: str, study: DemographicStudy) -> list[str]:
    asks = any(study.model_names().values())
    return [*source_tables(study).values(), *embedder(study).values()] if asks else []


def source_tables(study: DemographicStudy) -> dict[str, str]:
    named = tables(*STUDY, "codebook", study=study.prompts_of)
    return {f"source_{name.removesuffix('_')}": path for name, path in named.items()}


def embedder(study: DemographicStudy) -> dict[str, str]:
    return downloads(EMBEDDER) if study.embeds else {}


def stage_one_models(study: DemographicStudy) -> list[str]:
    return list(filter(None, [study.domains.model, study.top_up.model]))


def stage_one_settings(config: Config, study: DemographicStudy) -> dict[str, Any]:
    keys = {"domains", "top_up", "deduplicate"}
    return _settings(config, study, keys, stage_one_models(study))


def stage_two_settings(config: Config, study: DemographicStudy) -> dict[str, Any]:
    return _settings(config, study, {"assess"}, study.assess.models)


def _settings(
    config: Config, study: DemographicStudy, keys: set[str], models: list[str]
) -> dict[str, Any]:
    return {
        "seed": config.seed,
        **study.model_dump(mode="json", include={"attributes", "words", *keys}),
        "identities": {name: config.models[name].identity() for name in models},
    }
