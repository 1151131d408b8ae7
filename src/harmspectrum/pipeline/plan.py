"""From the config to what each rule is given: its studies, files, settings and code digest."""

import os
import time
from collections.abc import Callable, Mapping
from functools import cache
from importlib.util import resolve_name
from operator import attrgetter
from pathlib import Path
from typing import Any

from harmspectrum import catalogue
from harmspectrum.analyses.registry import ANALYSES
from harmspectrum.config.root import PEOPLE, Config
from harmspectrum.config.studies import AnnotatorResults, SurveyedStudy
from harmspectrum.declarations.steps import Analysis, Step
from harmspectrum.home import RESOURCES, RESULTS
from harmspectrum.pipeline import wiring
from harmspectrum.pipeline.digest import PACKAGE, code_digest, module_file
from harmspectrum.pipeline.paths import named, shards, tables
from harmspectrum.pipeline.surveys import answers_of, prompt_tables, state_of

# A study of people is analysed as the study of their prompts is, but for the paid benchmark.
_SHARED_WITH_SURVEY = [
    "analysis",
    "survey",
    *(key for analysis in ANALYSES if not analysis.slow for key in analysis.settings),
]
# A function of a job's wildcards.
Lookup = Callable[[Any], Any]


def settings_by_folder(config: Config) -> dict[str, Any]:
    """Return the settings of each folder in results/: the studies, their surveys, the annotator."""
    folders: dict[str, Any] = {name: each for name, each in config.studies.items() if each.enabled}
    for name, study in list(folders.items()):
        # Answers that were collected with no settings at all are analysed too.
        if study.rated and (
            "survey" in study.model_fields_set or answers_of(name, study.survey).exists()
        ):
            shared = {key: getattr(study, key) for key in _SHARED_WITH_SURVEY}
            folders[name + PEOPLE] = SurveyedStudy(prompts_of=name, **shared)
    return folders | {"annotator": AnnotatorResults()}


class Plan:
    def __init__(self, config: Config, workflow: Any) -> None:
        """List the config's studies and their surveys. `workflow` is Snakemake's object."""
        self.config, self._workflow, self.home = config, workflow, Path(workflow.basedir)
        self.folders = settings_by_folder(config)
        self.studies = {name: each for name, each in self.folders.items() if name != "annotator"}
        # A rule that asks models has this as a parameter, so each run with retry_failed reruns it.
        self.retry = time.time() if config.retry_failed else None
        # Each is asked once for a study, so that the answer holds for the whole run.
        self.survey_state = cache(lambda name: state_of(name, self.studies[name].survey))
        self.analyses = cache(self._analyses)

    # Which studies a rule serves

    def with_source(self, *sources: str) -> list[str]:
        """Return the names of the studies with any of these sources."""
        return [name for name, study in self.studies.items() if study.source in sources]

    def asks(self, study: str, stage: str) -> list[str]:
        """Return the models that a study names for a stage."""
        return self.studies[study].model_names().get(stage, [])

    def pattern(self, *sources: str) -> str:
        """Return a wildcard constraint for the studies with these sources."""
        return _any_of(self.with_source(*sources))

    def by_model(self, stage: str) -> str:
        """Return a wildcard constraint for the studies that use a language model at a stage."""
        return _any_of([study for study in self.studies if self.asks(study, stage)])

    def without_model(self, stage: str) -> str:
        """Return a wildcard constraint for the built studies that use none at a stage."""
        return _any_of(
            [study for study in self.with_source("build") if not self.asks(study, stage)]
        )

    # The declared steps

    def served_by(self, step: Step) -> str:
        return _any_of([name for name, study in self.folders.items() if step.needs(study)])

    def _analyses(self, name: str) -> list[Analysis]:
        """Return what a study gets: what is enabled, is asked for, or has been run before.

        So once a study has an audit, every run keeps it current, and the report is never stale.
        """
        study, requested = self.folders[name], self._workflow.dag_settings.targets

        def is_wanted(analysis: Analysis) -> bool:
            if not analysis.on_request:
                return bool(analysis.enabled(study))
            made = catalogue.paths(RESULTS / name, analysis.tables)
            return analysis.name in requested or all(map(Path.exists, made))

        return [each for each in catalogue.PARTS if each.needs(study) and is_wanted(each)]

    def steps(self, name: str) -> list[Step]:
        study = self.folders[name]
        return [step for analysis in self.analyses(name) for step in analysis.steps_for(study)]

    def inputs(self, step: Step, name: str) -> dict[str, str]:
        made = {table for each in self.steps(name) for table in each.writes}
        found = wiring.inputs_in_results(step, name, self.folders[name], made)
        return named({key: self._as_input(path) for key, path in found.items()})

    def step_inputs(self, step: Step) -> Lookup:
        return lambda wildcards: self.inputs(step, wildcards.study)

    def step_params(self, step: Step) -> dict[str, Any]:
        return {
            "settings": lambda w: wiring.settings_of(step, self.folders[w.study], self.config),
            "code": lambda _: wiring.code_of(step),
            **({"retry": self.retry} if step.asks else {}),
        }

    # Files

    def resource(self, name: str) -> str:
        return self._as_input(RESOURCES / name)

    def templates(self) -> list[str]:
        folders = [PACKAGE / "report" / "templates", *(part.folder for part in catalogue.PARTS)]
        files = (path for folder in folders for path in sorted(folder.iterdir()))
        return [self._as_input(path) for path in files if path.suffix in (".html", ".css", ".js")]

    def _as_input(self, path: Path) -> str:
        """Name a shipped file so that a checkout, and a project, can both be moved."""
        if path.is_relative_to(RESOURCES):
            path = self.home / "resources" / path.relative_to(RESOURCES)
        within = path.is_relative_to(self.home) and Path.cwd().is_relative_to(self.home)
        return os.path.relpath(path) if within else str(path)

    def shards(self, *names: str) -> Lookup:
        """Look up every shard of these tables, in order."""

        def of(wildcards: Any) -> dict[str, list[str]]:
            n = self.studies[wildcards.study].shards
            parts = [shards(*names, shard=f"{k}-of-{n}") for k in range(1, n + 1)]
            return {
                key: [part[key].format(study=wildcards.study) for part in parts] for key in parts[0]
            }

        return of

    def file(self, key: str, default: str | None = None) -> Lookup:
        """Look up the file that a study's dotted `key` names, or else a resource, or else none."""

        def of(wildcards: Any) -> str | list[str]:
            own = attrgetter(key)(self.studies[wildcards.study])
            return str(own) if own else self.resource(default) if default else []

        return of

    def scored_features(self, _: Any) -> dict[str, str]:
        scored = self.config.scored_annotator
        if not scored:
            raise SystemExit("Name a model or a table of features: --config scored_annotator=...")
        by_model = scored in self.config.models
        return tables("features", study="annotator") if by_model else {"own": scored}

    def survey_prompts(self, wildcards: Any) -> dict[str, str]:
        return prompt_tables(wildcards.study, self.studies[wildcards.study].source)

    def survey_files(self, wildcards: Any) -> dict[str, str]:
        """Look up a survey's input files.

        Our own database is not among them: it changes while it is read, and holds its own prompts.
        """
        study = self.studies[wildcards.study]
        survey, name = study.survey, study.prompts_of
        files = {"loadings": survey.factors.loadings, "demographics": survey.prolific.demographics}
        files["questionnaire"] = survey.questionnaire
        if survey.platform != "harmspectrum":
            files |= {
                "export": answers_of(name, survey),
                **prompt_tables(name, self.studies[name].source),
            }
            files["questionnaire"] = survey.questionnaire or self.resource(
                "survey/questionnaire.yaml"
            )
        return {key: str(path) for key, path in files.items() if path}

    # Parameters

    def survey_settings(self, wildcards: Any) -> dict[str, Any]:
        study = self.studies[wildcards.study]
        survey = study.survey
        return {
            "platform": survey.platform,
            "revision": self.survey_state(study.prompts_of),
            "screening": survey.screening.model_dump(),
            "factors": survey.factors.count,
        }

    def code(self, rule: str, *modules: str) -> Lookup:
        """Look up the digest of a plain rule's script, and of the tables that the rule writes."""

        def of(_wildcards: Any) -> str:
            found = self._workflow.get_rule(rule)
            script = self.home / "workflow" / "scripts" / Path(found.script).name
            names = (key.removesuffix("_") for key in found.output.keys())  # noqa: SIM118
            written = [catalogue.TABLES[name] for name in names if name in catalogue.TABLES]
            return code_digest([script, *map(module_file, modules)], written)

        return of

    def report_code(self) -> Lookup:
        modules = [
            resolve_name(name, part.package)
            for part in catalogue.PARTS
            for name in (".findings", *part.section_uses)
        ]
        return self.code("report", *(name for name in modules if module_file(name).exists()))

    def settings(self, *keys: str, models_of: str | None = None) -> Lookup:
        """Look up only these sections or keys of a study's config, so no other reruns the rule."""

        def of(wildcards: Any) -> dict[str, Any]:
            merged: dict[str, Any] = {}
            for key in keys:
                values = wiring.setting_values([key], self.studies[wildcards.study], self.config)
                merged |= wiring.recorded_settings(values)
            if models_of:
                merged |= self.identities(self.asks(wildcards.study, models_of))
            return merged

        return of

    def identities(self, models: list[str]) -> Mapping[str, Any]:
        return wiring.identities(models, self.config)


def _any_of(studies: list[str]) -> str:
    return "|".join(studies) or "(?!)"
