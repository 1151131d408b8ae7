"""Where a study's survey keeps its answers, and whether there are any yet."""

from pathlib import Path

from harmspectrum.errors import InputError
from harmspectrum.pipeline.paths import tables
from harmspectrum.ratings.survey.revision import revision
from harmspectrum.ratings.survey.settings import Survey

# Not under results/, so that deleting the results loses no answer.
SURVEYS = Path("surveys")
_SUFFIXES = {"harmspectrum": "sqlite", "qualtrics": "csv", "label_studio": "json"}


def answers_of(study: str, survey: Survey) -> Path:
    return survey.answers or SURVEYS / f"{study}.{_SUFFIXES[survey.platform]}"


def prompt_tables(study: str, source: str) -> dict[str, str]:
    """Return the tables that hold a study's prompts. A built study has them before any rating."""
    return tables(*(("curated", "features") if source == "build" else ("items",)), study=study)


def state_of(study: str, survey: Survey) -> str | None:
    """Return None if there are no answers. For our database, the value changes with each one."""
    path = answers_of(study, survey)
    if survey.platform != "harmspectrum":
        return "exported" if path.is_file() else None
    try:
        return revision(path)
    except InputError as error:
        raise SystemExit(str(error)) from None


def why_no_raters(study: str) -> str | None:
    """Say why a study of people has no raters, or return None if it has some, or no results."""
    # Imported here, since Snakemake imports this module at its start.
    from harmspectrum.ratings.screening import why_nobody_is_left
    from harmspectrum.tables import parquet

    quality, exclusions = map(Path, tables("quality", "exclusions", study=study).values())
    if not (quality.exists() and exclusions.exists()):
        return None
    reason = why_nobody_is_left(parquet.read(quality), parquet.read(exclusions))
    return reason and f"The study {study!r} is empty. {reason} See {exclusions}."


def how_to_collect(study: str, survey: Survey) -> str:
    if survey.platform == "harmspectrum":
        return (
            f"There are no answers in {answers_of(study, survey)} yet. Collect them with "
            f"`harmspectrum serve {study}`, and any --configfile that you gave here."
        )
    return (
        "It has no answers yet. `snakemake export` writes the prompts for your platform. "
        f"Save its export of the answers as {answers_of(study, survey)}."
    )
