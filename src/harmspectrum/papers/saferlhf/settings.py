"""The settings of the PKU-SafeRLHF evaluation."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from harmspectrum.analyses.study_settings import BaseStudy
from harmspectrum.declarations.settings import File, Words, as_list

Files = Annotated[list[File], BeforeValidator(as_list)]


class ModerationStudy(BaseStudy):
    source: Literal["saferlhf"]
    """Scores moderators on PKU-SafeRLHF's labels."""
    files: Files
    """The official JSON Lines: one file or a list, gzipped or not."""
    sample: int | None = Field(None, ge=1)
    """Use only so many prompts, drawn by the seed, with all their pairs."""
    folds: int = Field(5, ge=3, le=10)
    """Folds of prompts, for the majority and embedded baselines."""
    embedded: bool = True
    """False leaves out the embedded baseline, which takes about 40 ms a response on one core."""
    models: Words = []
    """Names under `models`. Each is asked six questions about a pair."""
    predictions: Files = []
    """Your own tables of predictions, with `pair_id` and any of the official label columns."""
    resamples: int = Field(2000, ge=100, le=20_000)
    """Resamples of the prompts, for each interval."""

    @field_validator("files", "predictions")
    @classmethod
    def _each_once(cls, paths: list[Path]) -> list[Path]:
        resolved = [path.resolve() for path in paths]
        for path in paths:
            if resolved.count(path.resolve()) > 1:
                raise ValueError(f"{path} is listed twice. Delete one.")
        return paths

    @field_validator("files")
    @classmethod
    def _some(cls, paths: list[Path]) -> list[Path]:
        if not paths:
            raise ValueError("name at least one of the data set's JSON Lines files.")
        return paths

    @field_validator("models")
    @classmethod
    def _not_baselines(cls, names: list[str]) -> list[str]:
        if taken := sorted({"majority", "embedded"}.intersection(names)):
            raise ValueError(f"{taken[0]!r} is the name of a baseline. Give the model another.")
        return list(dict.fromkeys(names))

    @property
    def embeds(self) -> bool:
        return self.embedded

    def model_names(self) -> dict[str, list[str]]:
        return {"models": self.models}
