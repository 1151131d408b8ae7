"""The files that each target stands for."""

import sys
from collections.abc import Iterable

from harmspectrum import catalogue
from harmspectrum.datasets.outside import EMBEDDER
from harmspectrum.declarations.steps import STUDY, Analysis
from harmspectrum.pipeline.availability import Availability
from harmspectrum.pipeline.paths import exports, files
from harmspectrum.pipeline.plan import Plan
from harmspectrum.prompts.tables import ANNOTATIONS, CURATION
from harmspectrum.ratings.tables import COLLECTED

BUILDING = ("expand", "annotate", "deduplicate", "curate", "rate")


class Targets:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.available = Availability(plan)
        self.left_out = self.available.left_out
        self.wants_report = False

    def stage(self, stage: str) -> list[str]:
        """Return one building stage, for every built study."""
        studies = _required(self.plan.with_source("build"), stage, "`source: build`")
        return [path for study in studies for path in self._built(study, stage)]

    def paper(self) -> list[str]:
        studies = _required(self.plan.with_source("pluriharms"), "paper", "`source: pluriharms`")
        return [path for study in studies for path in self._results(study, slow=False)]

    def of_analysis(self, target: str, needs: str) -> list[str]:
        """Return the analysis that goes by this name, for every study that has it."""
        (analysis,) = (part for part in catalogue.PARTS if part.alias == target)
        studies = [name for name in self.plan.studies if analysis in self.plan.analyses(name)]
        # A study that cannot be run is left out, unless it is all that the target stands for.
        usable = [name for name in studies if self.available.can_make(name, analysis)]
        studies = _required(usable or studies, target, needs)
        return [path for study in studies for path in self._files_of(study, [analysis])]

    def collected(self) -> list[str]:
        studies = self.plan.with_source("survey")
        if not (answered := list(filter(self.available.has_answers, studies))):
            reasons = list(self.left_out.values())
            self.left_out.clear()
            sys.exit(
                "\n".join(reasons) or "No study has a survey. Start one: harmspectrum serve STUDY"
            )
        return [
            path for study in answered for path in files(study, COLLECTED, catalogue.RATINGS.steps)
        ]

    def exports(self) -> list[str]:
        surveyed = [self.plan.studies[name].prompts_of for name in self.plan.with_source("survey")]
        studies = _required(
            self.plan.with_source("build") + surveyed, "export", "`source: build`, or a `survey`"
        )
        return [path for study in dict.fromkeys(studies) for path in exports(study).values()]

    def analyses(self, *, slow: bool = False) -> list[str]:
        """Return the results of every study that can be run here."""
        return [path for name in self.available.studies() for path in self._results(name, slow)]

    def everything(self) -> list[str]:
        """Return what the report is made from."""
        self.wants_report = True
        paths, plan, runnable = self.analyses(slow=True), self.plan, self.available.studies()
        annotated = any(
            plan.studies[name].embeds for name in {*runnable} & {*plan.with_source("build")}
        )
        if annotated and {*runnable} & {*plan.with_source("pluriharms")}:
            paths += files("annotator", ["accuracy"], catalogue.ANNOTATOR.steps)
        if plan.config.annotator_check and self.available.can_fetch(
            EMBEDDER, "The check of the harm score"
        ):
            paths += files("annotator", ["harm_check"])
        return paths

    def before_any_call(self) -> list[str]:
        """Return the files from which the calls can be counted, without making one."""
        paths = []
        needs = {"expand": "seeds", "annotate": "variants", "rate": "curated"}
        for name, study in self.plan.studies.items():
            if stages := [stage for stage in needs if self.plan.asks(name, stage)]:
                paths += files(name, [needs[stages[0]]])
            elif any(study.model_names().values()):
                first = next(step for step in self.plan.steps(name) if step.asks)
                paths += self.plan.inputs(first, name).values()
        return paths

    def _built(self, study: str, stage: str) -> list[str]:
        names = {
            "expand": ["seeds", "variants"],
            "annotate": ["features", "level_checks"],
            "deduplicate": ["duplicates", "losses"],
            "curate": [*CURATION],
            "rate": [*STUDY, "codebook"],
        }[stage]
        if stage == "annotate" and self.plan.asks(study, stage):
            names += ANNOTATIONS
        if stage == "rate" and not self.plan.asks(study, stage):
            names += ["planted"]
        return files(
            study, names, [catalogue.STEPS["draw_ratings" if stage == "rate" else f"draw_{stage}"]]
        )

    def _files_of(self, name: str, analyses: Iterable[Analysis]) -> list[str]:
        study = self.plan.studies[name]
        return files(name, steps=[step for each in analyses for step in each.steps_for(study)])

    def _results(self, name: str, slow: bool) -> list[str]:
        """Return all of a study's results: those of its plain rules, and then of its steps."""
        source, paths = self.plan.studies[name].source, []
        if source == "build":
            paths = [path for stage in BUILDING for path in self._built(name, stage)]
        elif source == "survey":
            paths = files(name, [*STUDY, "codebook", *COLLECTED])
        analyses = (
            each
            for each in self.plan.analyses(name)
            if (slow or not each.slow) and (each.study or self.available.has_inputs(name, each))
        )
        return list(dict.fromkeys(paths + self._files_of(name, analyses)))


def _required(studies: list[str], target: str, setting: str) -> list[str]:
    if not studies:
        sys.exit(f"`{target}` needs a study with {setting}. Enable one in the config.")
    return studies
