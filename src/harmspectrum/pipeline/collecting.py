"""From a survey's answers, wherever they were collected, to a study."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.pipeline.job import Job
from harmspectrum.ratings.collected import to_study
from harmspectrum.ratings.platforms import label_studio, prolific
from harmspectrum.ratings.platforms.qualtrics import responses as qualtrics
from harmspectrum.ratings.questionnaire import Questionnaire, read_questionnaire
from harmspectrum.ratings.survey.snapshot import snapshot
from harmspectrum.tables import parquet
from harmspectrum.tables.formats.encodings import open_text
from harmspectrum.tables.study import Study


def read_prompts(paths: Mapping[str, Path]) -> pd.DataFrame:
    """Read the items to rate, from a study's `items`, or from its `curated` and `features`."""
    if "curated" in paths:
        return parquet.read(paths["curated"]).merge(parquet.read(paths["features"]), on="item_id")
    return parquet.read(paths["items"])


def read_consent(path: Path) -> str:
    return open_text(path.read_bytes(), path).read()


def collect(job: Job, answers: Path) -> tuple[Study, dict[str, pd.DataFrame]]:
    settings, notes, traits = job.settings, [], None
    if settings["platform"] == "harmspectrum":
        responses, items, questionnaire = snapshot(answers)
        if path := job.inputs.get("questionnaire"):
            questionnaire = _rescored(questionnaire, path, answers)
    elif settings["platform"] == "qualtrics":
        items, questionnaire = (
            read_prompts(job.inputs),
            read_questionnaire(job.inputs["questionnaire"]),
        )
        responses, noted = qualtrics.read_export(answers, items, questionnaire)
        notes.append(noted)
    else:
        items, questionnaire = read_prompts(job.inputs), Questionnaire()
        responses, noted = label_studio.read_export(answers, items)
        notes.append(noted)
    if "demographics" in job.inputs:
        responses, traits, noted = prolific.join_demographics(responses, job.inputs["demographics"])
        notes.append(noted)
    study, tables = to_study(
        responses,
        items,
        questionnaire,
        screening=settings["screening"],
        factors=settings["factors"],
        loadings=job.inputs.get("loadings"),
        traits=traits,
    )
    return study, {**tables, "import_notes": pd.concat([*notes, tables["import_notes"]])}


def _rescored(asked: Questionnaire, path: Path, answers: Path) -> Questionnaire:
    """Read the file's scoring key, and check that its questions are those that were asked."""
    current = read_questionnaire(path)
    if current.as_asked() != asked.as_asked():
        raise InputError(
            f"{path} does not hold the questions that people in {answers} were given. Restore "
            "them: only `subscale`, `reverse` and the options' numbers may change."
        )
    return current
