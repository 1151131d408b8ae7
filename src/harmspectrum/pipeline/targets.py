"""The files that each target stands for."""

import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from harmspectrum.datasets.outside import EMBEDDER
from harmspectrum.pipeline.availability import Availability
from harmspectrum.pipeline.papers import demographic, moderation, risk
from harmspectrum.pipeline.paths import exports, files, tables
from harmspectrum.pipeline.plan import Plan
from harmspectrum.tables import layout

BUILDING = ("expand", "annotate", "deduplicate", "curate", "rate")
PAPERS: dict[str, Any] = {"demographic": demographic, "risk": risk, "saferlhf": moderation}


class Targets:
    def __init__(self, plan: Plan, requested: Callable[[], Iterable[str]]) -> None:
        """`requested` gives the command line's targets, once Snakemake has read the rules."""
        self.plan, self._requested = plan, requested
        self.available = Availability(plan)
        self.left_out = self.available.left_out
        self.wants_report = False
        # Asked once, so that the answer holds for the whole run.
        self._audited = cache(self._was_audited)

    def stage(self, stage: str) -> list[str]:
        """One building stage, for every built study."""
        studies = _required(self.plan.named("build"), stage, "`source: build`")
        return [path for study in studies for path in self._built(study, stage)]

    def paper(self) -> list[str]:
        studies = _required(self.plan.named("pluriharms"), "paper", "`source: pluriharms`")
        return [path for study in studies for path in self._analysed(study)]

    def of_source(self, source: str, target: str) -> list[str]:
        """One of the further papers, for every study of it."""
        studies = _required(self.plan.named(source), target, f"`source: {source}`")
        return [path for study in studies for path in self._of_paper(study)]

    def collected(self) -> list[str]:
        studies = self.plan.named("survey")
        if not (answered := list(filter(self.available.answered, studies))):
            reasons = list(self.left_out.values())
            self.left_out.clear()
            sys.exit(
                "\n".join(reasons) or "No study has a survey. Start one: harmspectrum serve STUDY"
            )
        return [
            path for study in answered for path in files(study, layout.COLLECTED, ["screening"])
        ]

    def exports(self) -> list[str]:
        surveyed = [self.plan.studies[name].prompts_of for name in self.plan.named("survey")]
        studies = _required(
            self.plan.named("build") + surveyed, "export", "`source: build`, or a `survey`"
        )
        return [path for study in dict.fromkeys(studies) for path in exports(study).values()]

    def benchmarks(self) -> list[str]:
        studies = [name for name, study in self.plan.studies.items() if study.benchmarked]
        _required(studies, "personalise", "`benchmark: {enabled: true}`")
        return [path for study in studies for path in _benchmarked(study)]

    def pluralism(self) -> list[str]:
        paths = [path for study in self.available.studies() for path in self._grouped(study)]
        return _required(paths, "pluralism", "ratings by people or models")

    def analyses(self) -> list[str]:
        """Every study that can be run here."""
        return [path for study in self.available.studies() for path in self._analysed(study)]

    def everything(self) -> list[str]:
        """What the report is made from."""
        self.wants_report = True
        paths, plan, runnable = self.analyses(), self.plan, self.available.studies()
        for study in runnable:
            settings = plan.studies[study]
            if settings.benchmarked and (
                settings.benchmark.embedder
                or self.available.has(EMBEDDER, f"The benchmark of {study!r}")
            ):
                paths += _benchmarked(study)
        annotated = any(plan.studies[name].embeds for name in {*runnable} & {*plan.named("build")})
        if annotated and {*runnable} & {*plan.named("pluriharms")}:
            paths += files("annotator", ["accuracy"], ["annotator"])
        if plan.config.annotator_check and self.available.has(
            EMBEDDER, "The check of the harm score"
        ):
            paths += files("annotator", ["harm_check"])
        return paths

    def calibration(self, wildcards: Any) -> dict[str, str]:
        study = wildcards.study
        return tables("calibration", study=study) if self._audited(study) else {}

    def before_any_call(self) -> list[str]:
        """What the calls can be counted from, without making one."""
        paths = []
        needs = {"expand": "seeds", "annotate": "variants", "rate": "curated"}
        for name, study in self.plan.studies.items():
            if study.source in PAPERS:
                paths += PAPERS[study.source].before_calls(name, study)
            elif asking := [stage for stage in needs if self.plan.asks(name, stage)]:
                paths += files(name, [needs[asking[0]]])
            elif self.plan.asks(name, "benchmark.prompted"):
                paths += files(name, [*layout.STUDY, "splits"])
                paths += self.plan.embedder(SimpleNamespace(study=name)).values()
        return paths

    def _built(self, study: str, stage: str) -> list[str]:
        by_model = bool(self.plan.asks(study, stage))
        names = {
            "expand": ["seeds", "variants"],
            "annotate": ["features", "level_checks", *layout.ANNOTATIONS * by_model],
            "deduplicate": ["duplicates", "losses"],
            "curate": list(layout.CURATION),
            "rate": [*layout.STUDY, "codebook", *["planted"] * (not by_model)],
        }[stage]
        return files(study, names, ["ratings" if stage == "rate" else stage])

    def _grouped(self, name: str) -> list[str]:
        study = self.plan.studies[name]
        if not study.rated:
            return []
        simulated = study.source == "build" and not self.plan.asks(name, "rate")
        if study.pluralism.enabled is False or (simulated and not study.pluralism.enabled):
            return []
        other = self.plan.compared_with(name)
        if other and not (other in self.plan.studies and self.available.can_run(other)):
            self.left_out[f"The groups of {name!r}"] = f"They are compared with {other!r}."
            return []
        return files(name, layout.PLURALISM, ["pluralism"])

    def _of_paper(self, name: str) -> list[str]:
        study = self.plan.studies[name]
        return PAPERS[study.source].outputs(name, study) if study.source in PAPERS else []

    def _analysed(self, study: str) -> list[str]:
        source, paths = self.plan.studies[study].source, self._of_paper(study)
        if not self.plan.studies[study].rated:
            return paths
        paths += [
            path for stage in BUILDING * (source == "build") for path in self._built(study, stage)
        ]
        paths += files(
            study, [*layout.STUDY, "codebook", *layout.ANALYSES], layout.ANALYSIS_FIGURES
        )
        paths += self._grouped(study)
        if source == "table":
            paths += files(study, ["import_notes"])
        elif source == "survey":
            paths += files(study, layout.COLLECTED, ["screening"])
        elif source == "pluriharms":
            paths += files(study, ["replication"], ["replication"])
        elif source == "build" and not self.plan.asks(study, "rate"):
            paths += files(study, ["recovery"], ["recovery"])
        if self._audited(study):
            paths += files(study, layout.AUDIT, ["audit"])
        return list(dict.fromkeys(paths))

    def _was_audited(self, study: str) -> bool:
        """Once a study has an audit, every run keeps it current, so the report is never stale."""
        done = all(Path(path).exists() for path in files(study, layout.AUDIT))
        return done or "audit" in self._requested()


def _benchmarked(study: str) -> list[str]:
    return files(study, ["splits", "choices", "scores"], ["benchmark"])


def _required(studies: list[str], target: str, setting: str) -> list[str]:
    if not studies:
        sys.exit(f"`{target}` needs a study with {setting}. Enable one in the config.")
    return studies
