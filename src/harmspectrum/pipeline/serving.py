"""`harmspectrum serve`: the survey of a study in the config."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from snakemake.utils import update_config

from harmspectrum.config.root import Config, parse_config
from harmspectrum.errors import InputError, listing, suggestion
from harmspectrum.home import RESOURCES
from harmspectrum.pipeline.collecting import read_consent, read_prompts
from harmspectrum.pipeline.project import config_file, read_settings
from harmspectrum.pipeline.surveys import answers_of, prompt_tables
from harmspectrum.ratings.questionnaire import read_questionnaire
from harmspectrum.ratings.survey.server import serve


def serve_study(name: str, configfiles: Sequence[Path], *, host: str, port: int) -> None:
    studies: dict[str, Any] = {
        n: s for n, s in _load_config(configfiles).studies.items() if s.rated
    }
    if name not in studies:
        remedy = suggestion(name, studies) if studies else ""
        raise InputError(
            f"The config has no study {name!r}. {remedy} Add others with --configfile."
        )
    survey = studies[name].survey
    if survey.platform != "harmspectrum":
        raise InputError(f"{name!r} is surveyed on {survey.platform}. Run: snakemake export")
    paths = {
        key.removesuffix("_"): Path(path)
        for key, path in prompt_tables(name, studies[name].source).items()
    }
    if missing := [path for path in paths.values() if not path.exists()]:
        target = "curate" if studies[name].source == "build" else "analyze"
        raise InputError(
            f"There is no {missing[0]} yet. Make it with `harmspectrum run {target}`, and any "
            "--configfile that you gave here."
        )
    database = answers_of(name, survey)
    database.parent.mkdir(parents=True, exist_ok=True)
    serve(
        database,
        read_prompts(paths),
        consent=read_consent(survey.consent or RESOURCES / "survey" / "consent.txt"),
        questionnaire=read_questionnaire(
            survey.questionnaire or RESOURCES / "survey" / "questionnaire.yaml"
        ),
        design=survey.design.model_dump(),
        codes=survey.prolific.model_dump(exclude={"demographics"}),
        most_failed_checks=survey.screening.failed_checks,
        host=host,
        port=port,
    )


def _load_config(configfiles: Sequence[Path]) -> Config:
    """Read the config files, and merge them as Snakemake does."""
    files = [config_file(), *configfiles]
    merged: dict[str, Any] = {}
    for path in files:
        update_config(merged, read_settings(path))
    return parse_config(merged, f"The config ({listing(files)})")
