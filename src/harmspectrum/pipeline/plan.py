"""From the config to what each rule is given: its studies, files, settings and code digest."""

import os
import time
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any

from harmspectrum.config.root import PEOPLE, Config
from harmspectrum.config.section import Section
from harmspectrum.config.studies import SurveyedStudy
from harmspectrum.datasets.outside import EMBEDDER
from harmspectrum.pipeline.digest import PACKAGE, code_digest
from harmspectrum.pipeline.paths import downloads, shards, tables
from harmspectrum.pipeline.surveys import answers_of, prompt_tables, state_of
from harmspectrum.tables.layout import STUDY

_SHARED_WITH_SURVEY = ("analysis", "pluralism", "audit", "survey")
# Of a job's wildcards.
Lookup = Callable[[Any], Any]


class Plan:
    def __init__(self, config: Config, home: Path) -> None:
        """`home` is the folder of the Snakefile."""
        self.config, self.home = config, home
        self.studies: dict[str, Any] = {name: s for name, s in config.studies.items() if s.enabled}
        for name, study in list(self.studies.items()):
            if not study.rated:
                continue
            # Answers that were collected with no settings at all are analysed too.
            if "survey" in study.model_fields_set or answers_of(name, study.survey).exists():
                shared = {key: getattr(study, key) for key in _SHARED_WITH_SURVEY}
                self.studies[name + PEOPLE] = SurveyedStudy(prompts_of=name, **shared)
        # A rule that asks models has this as a parameter, so each run with retry_failed reruns it.
        self.retry = time.time() if config.retry_failed else None
        # Asked once for each study, since every asking checks the whole database.
        self.survey_state = cache(lambda name: state_of(name, self.studies[name].survey))

    # Which studies a rule serves

    def named(self, *sources: str) -> list[str]:
        return [name for name, study in self.studies.items() if study.source in sources]

    def asks(self, study: str, stage: str) -> list[str]:
        """The models that a study names for a stage."""
        return self.studies[study].model_names().get(stage, [])

    def pattern(self, *sources: str) -> str:
        """A wildcard constraint for the studies with these sources."""
        return any_of(self.named(*sources))

    def by_model(self, stage: str) -> str:
        return any_of([study for study in self.studies if self.asks(study, stage)])

    def embedded(self, stage: str) -> str:
        return any_of([study for study in self.named("build") if not self.asks(study, stage)])

    # Files

    def resource(self, name: str) -> str:
        return self._shipped(self.home / "resources" / name)

    def templates(self) -> list[str]:
        return sorted(map(self._shipped, (PACKAGE / "report" / "templates").iterdir()))

    def _shipped(self, path: Path) -> str:
        """Relative within a checkout and absolute from a project, so that both can be moved."""
        return os.path.relpath(path) if Path.cwd().is_relative_to(self.home) else str(path)

    def shards(self, *names: str) -> Lookup:
        """Every shard of these tables, in order."""

        def of(wildcards: Any) -> dict[str, list[str]]:
            n = self.studies[wildcards.study].shards
            parts = [shards(*names, shard=f"{k}-of-{n}") for k in range(1, n + 1)]
            return {
                key: [part[key].format(study=wildcards.study) for part in parts] for key in parts[0]
            }

        return of

    def file(self, key: str, default: str | None = None) -> Lookup:
        """The file that a study's dotted `key` names, or else a resource, or else none."""

        def of(wildcards: Any) -> str | list[str]:
            own = attrgetter(key)(self.studies[wildcards.study])
            return str(own) if own else self.resource(default) if default else []

        return of

    def user_files(self, wildcards: Any) -> dict[str, str]:
        return {name: str(path) for name, path in self.studies[wildcards.study].files().items()}

    def embedder(self, wildcards: Any) -> dict[str, str]:
        """The benchmark's."""
        own = self.studies[wildcards.study].benchmark.embedder
        return {name: str(path) for name, path in own} if own else downloads(EMBEDDER)

    def predictions(self, wildcards: Any) -> dict[str, str]:
        """Everything that the benchmark scores."""
        study = wildcards.study
        prompted = ["model_predictions"] if self.asks(study, "benchmark.prompted") else []
        own = self.studies[study].benchmark.predictions
        return tables("predictions", *prompted, study=study) | {
            f"own_{number}": str(path) for number, path in enumerate(own, 1)
        }

    def scored_features(self, _: Any) -> dict[str, str]:
        scored = self.config.scored_annotator
        if not scored:
            raise SystemExit("Name a model or a table of features: --config scored_annotator=...")
        by_model = scored in self.config.models
        return tables("features", study="annotator") if by_model else {"own": scored}

    def compared_with(self, name: str) -> str | None:
        """The study whose people stand behind this one's personas."""
        study = self.studies[name]
        by_default = study.prompts_of if study.source == "demographic" else None
        return None if study.source == "survey" else study.pluralism.people or by_default

    def people(self, wildcards: Any) -> dict[str, str]:
        if not (other := self.compared_with(wildcards.study)):
            return {}
        return {f"people_{k}": v for k, v in tables(*STUDY, "codebook", study=other).items()}

    def survey_prompts(self, wildcards: Any) -> dict[str, str]:
        return prompt_tables(wildcards.study, self.studies[wildcards.study].source)

    def survey_files(self, wildcards: Any) -> dict[str, str]:
        """Our database is no input: it changes while it is read, and holds its own prompts."""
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

    def code(self, script: str, *modules: str) -> str:
        return code_digest(self.home / "workflow" / "scripts" / f"{script}.py", *modules)

    def drawing(self, module: str) -> dict[str, Any]:
        """The params of a rule that draws one module's figures."""
        name = f"harmspectrum.report.figures.{module}"
        return {"module": name, "code": self.code("draw", name)}

    def settings(self, *keys: str, seeded: bool = False, models_of: str | None = None) -> Lookup:
        """Only these sections or keys of a study's config, so that no other reruns the rule."""

        def of(wildcards: Any) -> dict[str, Any]:
            merged: dict[str, Any] = {"seed": self.config.seed} if seeded else {}
            for key in keys:
                value = attrgetter(key)(self.studies[wildcards.study])
                whole = isinstance(value, Section)
                merged |= value.model_dump(mode="json") if whole else {key.split(".")[-1]: value}
            if models_of:
                merged |= self.identities(self.asks(wildcards.study, models_of))
            return merged

        return of

    def identities(self, names: list[str]) -> dict[str, Any]:
        known = self.config.models
        return {"identities": {name: known[name].identity() for name in names if name in known}}

    def user_options(self, wildcards: Any) -> dict[str, Any]:
        return self.studies[wildcards.study].options()


def any_of(studies: list[str]) -> str:
    return "|".join(studies) or "(?!)"
