"""Which studies can be run here, and why each of the others is left out."""

from functools import cache
from pathlib import Path

from harmspectrum.datasets import outside
from harmspectrum.datasets.outside import EMBEDDER, PLURIHARMS, Download, Source
from harmspectrum.declarations.steps import Analysis
from harmspectrum.pipeline.paths import downloads
from harmspectrum.pipeline.plan import Plan
from harmspectrum.pipeline.surveys import how_to_collect


class Availability:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.left_out: dict[str, str] = {}
        # Asked once, so that the answer holds for the whole run.
        self._why_unavailable = cache(self._probe)

    def studies(self) -> list[str]:
        return [study for study in self.plan.studies if self.can_run(study)]

    def can_run(self, study: str) -> bool:
        if study in self.plan.with_source("survey"):
            return self.has_answers(study)
        settings = self.plan.studies[study]
        if settings.source == "demographic" and not self.can_run(settings.prompts_of):
            self.left_out[f"The study {study!r}"] = f"It needs {settings.prompts_of!r}."
            return False
        released = settings.source == "pluriharms"
        needs = PLURIHARMS if released else EMBEDDER if settings.embeds else None
        return needs is None or self.can_fetch(needs, f"The study {study!r}")

    def can_make(self, study: str, analysis: Analysis) -> bool:
        return self.can_run(study) and self.has_inputs(study, analysis)

    def has_inputs(self, study: str, analysis: Analysis) -> bool:
        """Say whether the downloads, and the other studies, that an analysis reads can be had."""
        settings, what = self.plan.studies[study], f"The {analysis.name} of {study!r}"
        for step in analysis.steps_for(settings):
            for other in filter(None, step.other_studies(settings).values()):
                if not (other in self.plan.studies and self.can_run(other)):
                    self.left_out[what] = f"It needs {other!r}."
                    return False
            fetched = (
                file for file in step.files_of(settings).values() if isinstance(file, Download)
            )
            if not all(self.can_fetch(file.source, what) for file in fetched):
                return False
        return True

    def has_answers(self, study: str) -> bool:
        name, survey = self.plan.studies[study].prompts_of, self.plan.studies[study].survey
        if not (answered := self.plan.survey_state(name) is not None):
            self.left_out[f"The study {study!r}"] = how_to_collect(name, survey)
        return answered

    def can_fetch(self, source: Source, needed_by: str) -> bool:
        if reason := self._why_unavailable(source.name):
            self.left_out[needed_by] = reason
        return not reason

    def _probe(self, name: str) -> str | None:
        """Say why a data set cannot be had, or return None if it can.

        This is asked while the graph is built, so a file that turns up later is used by the next
        run.
        """
        config, source = (
            self.plan.config,
            {each.name: each for each in (PLURIHARMS, EMBEDDER)}[name],
        )
        if all(Path(path).exists() for path in downloads(source).values()):
            return None
        source = outside.relocated(
            source, {str(key): value for key, value in config.addresses.items()}
        )
        try:
            outside.check_obtainable(source, outside.all_mirrors(config.mirrors))
        except outside.Unavailable as reason:
            return str(reason)
        return None
