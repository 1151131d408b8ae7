"""The calls of the building stages."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum import catalogue
from harmspectrum.errors import InputError
from harmspectrum.home import RESOURCES
from harmspectrum.models.counting import CallCounter, Line
from harmspectrum.models.instructions import Instructions
from harmspectrum.pipeline.job import log
from harmspectrum.pipeline.preflight import check_seed_count
from harmspectrum.pipeline.spending import Chats
from harmspectrum.prompts.annotate_by_model import annotate_by_model
from harmspectrum.prompts.expand_by_model import expand_by_model
from harmspectrum.prompts.settings import Curate
from harmspectrum.ratings.model_raters import rate_by_models, read_personas
from harmspectrum.tables import parquet

INSTRUCTIONS = RESOURCES / "instructions"


def count_building(folder: Path, study: Any, chats: Chats) -> Iterator[Line]:
    def read(name: str) -> pd.DataFrame:
        return parquet.read(catalogue.table_path(folder, name))

    def instructions(stage: str) -> Instructions:
        return Instructions.read(INSTRUCTIONS / f"{stage}.yaml")

    asks = study.model_names()
    variants, unknown, waiting = None, 0, False
    for model in asks.get("expand", ()):
        seeds, counter = read("seeds"), CallCounter(chats[model])
        variants = expand_by_model(seeds, instructions("expand"), counter.ask)
        unknown, waiting = len(counter.needed), bool(counter.needed)
        _warn_of_few_seeds(folder.name, seeds["text"].count(), study.curate)
        yield "expand", model, counter
    for model in asks.get("annotate", ()):
        usable = (read("variants") if variants is None else variants).query("status == 'ok'")
        counter = CallCounter(chats[model])
        annotate_by_model(
            usable, pd.read_csv(RESOURCES / "taxonomy.csv"), instructions("annotate"), counter.ask
        )
        yield "annotate", model, len(counter.needed) + unknown if unknown else counter
        waiting |= bool(counter.needed)
    for model in asks.get("rate", ()):
        personas = read_personas(study.rate.personas) if study.rate.personas else None
        if waiting or not _curated_is_current(folder, study, chats.config.seed):
            yield (
                "rate",
                model,
                study.curate.size * study.rate.repeats * (1 if personas is None else len(personas)),
            )
        else:
            counter = CallCounter(chats[model])
            rate_by_models(
                read("curated"),
                {model: counter.ask},
                instructions("rate"),
                personas,
                study.rate.repeats,
            )
            yield "rate", model, counter


def _warn_of_few_seeds(name: str, seeds: int, curate: Curate) -> None:
    """Warn of what would stop the run that these calls are counted for."""
    try:
        check_seed_count(seeds, curate)
    except InputError as error:
        log.warning("Curation will fail in %r: %s", name, error)


def _curated_is_current(folder: Path, study: Any, seed: int) -> bool:
    path = catalogue.table_path(folder, "curated")
    settings = {
        "seed": seed,
        **study.curate.model_dump(mode="json"),
        **study.deduplicate.model_dump(),
    }
    return path.exists() and parquet.read_provenance(path).get("settings") == settings
