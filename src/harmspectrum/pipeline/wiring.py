"""What a declared step is given for one study: in the workflow, a command or Python alike."""

from collections.abc import Callable, Collection, Iterable
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from harmspectrum.catalogue import TABLES, table_path
from harmspectrum.config.root import Config
from harmspectrum.declarations.settings import Section
from harmspectrum.declarations.steps import STUDY, Step
from harmspectrum.home import RESULTS
from harmspectrum.pipeline.digest import code_digest, module_file


def inputs_of(
    step: Step, study: Any, made: Collection[str], locate: Callable[[str, str | None], Any]
) -> dict[str, PathLike[str]]:
    """Return each input by its name.

    `made` are the tables that the study has or will have. `locate` takes a table's name and another
    study's, or None for this study, and gives the table's path.
    """
    own = [*step.reads, *(name for name in step.reads_if_made if name in made)]
    borrowed = {
        f"{role}_{name}": locate(name, other)
        for role, other in step.other_studies(study).items()
        for name in (*STUDY, "codebook")
        if other
    }
    return {name: locate(name, None) for name in own} | borrowed | dict(step.files_of(study))


def inputs_in_results(
    step: Step, name: str, study: Any, made: Collection[str] = ()
) -> dict[str, Path]:
    """Return each input of a step for the study `name`, where the workflow keeps it."""

    def locate(table: str, other: str | None) -> Path:
        return table_path(RESULTS / (other or name), table)

    return {key: Path(path) for key, path in inputs_of(step, study, made, locate).items()}


def setting_values(keys: Iterable[str], study: Any, config: Config) -> dict[str, Any]:
    """Return the value of each dotted key of a study's config, under the key's last part."""
    return {
        key.rpartition(".")[2]: config.seed if key == "seed" else attrgetter(key)(study)
        for key in keys
    }


def recorded_settings(values: dict[str, Any]) -> dict[str, Any]:
    """Return settings as a table's provenance holds them. A change in them reruns the step.

    The keys of a step's only section stand at the top. Those of several stay under their names.
    """
    sections = {key: each.recorded() for key, each in values.items() if isinstance(each, Section)}
    others = {key: value for key, value in values.items() if key not in sections}
    nested = next(iter(sections.values())) if len(sections) == 1 else sections
    return to_jsonable_python(others | nested)


def identities(models: Iterable[str], config: Config) -> dict[str, Any]:
    """Return what decides the replies of these models."""
    known = config.models
    return {"identities": {name: known[name].identity() for name in models if name in known}}


def settings_of(step: Step, study: Any, config: Config) -> dict[str, Any]:
    recorded = recorded_settings(setting_values(step.settings, study, config))
    return recorded | identities(step.models_of(study), config) if step.asks else recorded


def code_of(step: Step) -> str:
    """Return the digest of a step's code, and of the declarations of the tables that it writes."""
    modules = [step.function.partition(":")[0], "harmspectrum.pipeline.job"]
    return code_digest(map(module_file, modules), [TABLES[name] for name in step.writes])
