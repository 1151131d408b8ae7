"""The whole config."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator

from harmspectrum.analyses.study_settings import RatedStudy
from harmspectrum.config.studies import SOURCES, StudyConfig
from harmspectrum.declarations.settings import File, Section, Word, as_list, describe_fault
from harmspectrum.errors import InputError, listing, suggestion
from harmspectrum.models.settings import ChatModel

# The survey of the study "mine" becomes the study "mine-people".
PEOPLE = "-people"
RESERVED_NAMES = ("annotator", "downloads", "logs", "shards")


class Config(Section):
    seed: int = Field(0, ge=0, lt=2**32)
    """Seeds every random choice."""
    mirrors: Annotated[list[Path], BeforeValidator(as_list)] = [Path("../shared/data")]
    """Folders searched for outside files, as <mirror>/<data set>/<file>, before any download."""
    addresses: dict[Literal["pluriharms", "all-MiniLM-L6-v2"], str] = {}
    """Another web folder to download a data set from. The checksums still apply."""
    annotator_check: File | None = None
    """A table of `prompt` and `label` (safe or unsafe), such as XSTest, to test the harm score."""
    scored_annotator: Word | None = None
    """For `snakemake score_annotator`: a name under `models`, or a table of features."""
    models: dict[Word, ChatModel] = {}
    """Language models, each under the name that the studies call it by."""
    replies: Path = Path("replies")
    """The folder that keeps every reply of every model. Keep it out of results/."""
    max_calls: int | None = Field(None, ge=0)
    """The most new calls that one run may make."""
    retry_failed: bool = False
    """Ask again for the calls that failed. Every other stored reply is reused."""
    studies: dict[str, StudyConfig] = {}
    """The studies, each under the name of its folder in results/."""

    @field_validator("replies")
    @classmethod
    def _outside_results(cls, folder: Path) -> Path:
        if folder.resolve().is_relative_to(Path("results").resolve()):
            raise ValueError("paid replies must outlive results/. Name a folder outside it.")
        return folder.expanduser()

    @model_validator(mode="after")
    def _models_exist(self) -> Self:
        for name, study in self.studies.items():
            for stage, models in study.model_names().items() if study.enabled else ():
                for model in set(models) - set(self.models):
                    remedy = suggestion(model, self.models) if self.models else "Add it there."
                    raise ValueError(
                        f"studies.{name}.{stage}: {model!r} is not under `models`. {remedy}"
                    )
        scored = self.scored_annotator
        if scored and scored not in self.models and not Path(scored).is_file():
            raise ValueError(f"scored_annotator: {scored!r} is neither under `models` nor a file.")
        return self

    @model_validator(mode="after")
    def _sources_exist(self) -> Self:
        usable = [
            name
            for name, study in self.studies.items()
            if study.enabled and study.source in ("pluriharms", "build", "table")
        ]
        for name, study in self.studies.items():
            if study.enabled and study.source == "demographic" and study.prompts_of not in usable:
                remedy = suggestion(study.prompts_of, usable) if usable else "Add one."
                raise ValueError(
                    f"studies.{name}.prompts_of: {study.prompts_of!r} is not an enabled study "
                    f"with the source pluriharms, build or table. {remedy}"
                )
            people = study.pluralism.people if isinstance(study, RatedStudy) else None
            if study.enabled and people and people.removesuffix(PEOPLE) not in usable:
                raise ValueError(
                    f"studies.{name}.pluralism.people: {people!r} is not an enabled study with "
                    f"ratings by people. {suggestion(people, usable) if usable else 'Add one.'}"
                )
        return self

    @field_validator("studies", mode="before")
    @classmethod
    def _named_with_sources(cls, studies: Any) -> Any:
        if not isinstance(studies, Mapping):
            return studies
        for name, study in studies.items():
            _check_study(str(name), study, [str(other) for other in studies if other != name])
        return {str(name): study for name, study in studies.items()}


def _check_study(name: str, study: Any, others: list[str]) -> None:
    if not name.replace("-", "").replace("_", "").isalnum() or name.lower() in RESERVED_NAMES:
        raise ValueError(
            f"{name!r} cannot name a study's folder. Use letters, digits, '-' and '_', "
            f"and not {listing(RESERVED_NAMES)}."
        )
    if name.endswith(PEOPLE):
        raise ValueError(f"{name!r} ends in {PEOPLE!r}, as a survey's results do. Rename it.")
    if not isinstance(study, Mapping):
        raise ValueError(f"{name!r} needs settings. To leave it out, give it `enabled: false`.")
    if "source" not in study:
        guesses = [
            f"Did you mean the study {each!r}? " for each in get_close_matches(name, others, 1)
        ]
        guesses += [
            f"Did you mean 'source' for {key!r}? "
            for key in get_close_matches("source", map(str, study), 1, 0.7)
        ]
        raise ValueError(
            f"{name!r} has no `source`. {''.join(guesses)}A source is one of {listing(SOURCES)}."
        )
    if study["source"] not in SOURCES:
        raise ValueError(
            f"{name!r} has the unknown source {study['source']!r}. "
            f"{suggestion(study['source'], SOURCES)}"
        )


def parse_config(given: Mapping[str, Any], files: str = "The config") -> Config:
    """Check the settings. `files` says where they came from, for the error message."""
    try:
        return Config.model_validate(given)
    except ValidationError as error:
        faults = "\n".join(f"  {describe_fault(fault)}" for fault in error.errors())
        raise InputError(f"{files} cannot be used:\n{faults}") from None
