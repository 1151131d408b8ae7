"""From the config to what the rules need: paths, settings and targets."""

import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any

from harmspectrum.config import BuiltStudy, Config
from harmspectrum.datasets import outside
from harmspectrum.datasets.outside import EMBEDDER, PLURIHARMS, Source
from harmspectrum.pipeline.digest import PACKAGE, code_digest
from harmspectrum.tables import layout

RESULTS = Path("results")
REPORT = RESULTS / "report.html"

# What each stage of a built study leaves: its tables, and the module of its figures.
STAGES = {
    "expand": (["seeds", "variants"], "expand"),
    "annotate": (["features", "level_checks"], "annotate"),
    "deduplicate": (["duplicates", "losses"], "deduplicate"),
    "curate": (list(layout.CURATION), "curate"),
    "rate": ([*layout.STUDY, "codebook", "planted"], "ratings"),
}


def tables(*names: str, study: str = "{study}") -> dict[str, str]:
    """Named inputs or outputs. Snakemake reserves the name "items", so that one gets a mark."""
    return {
        "items_" if name == "items" else name: str(layout.table_path(RESULTS / study, name))
        for name in names
    }


def figures(module: str, study: str = "{study}") -> dict[str, str]:
    return {name: str(layout.figure_path(RESULTS / study, name)) for name in layout.FIGURES[module]}


def downloads(source: Source) -> dict[str, str]:
    folder = RESULTS / "downloads" / source.name
    return {Path(file).stem: str(folder / file) for file in source.files}


class Plan:
    def __init__(self, config: Config, home: Path) -> None:
        """`home` is the folder of the Snakefile."""
        self.config, self.home = config, home
        self.studies = {name: study for name, study in config.studies.items() if study.enabled}
        self.mirrors = outside.all_mirrors(config.mirrors)
        self.left_out: dict[str, str] = {}
        self.wants_report = False
        self._why_unavailable = cache(self._probe)

    # What a rule is given

    def resource(self, name: str) -> str:
        """Relative, so that moving the checkout reruns nothing."""
        return os.path.relpath(self.home / "resources" / name)

    def code(self, script: str, *modules: str) -> str:
        return code_digest(self.home / "workflow" / "scripts" / f"{script}.py", *modules)

    def templates(self) -> list[str]:
        return sorted(map(os.path.relpath, (PACKAGE / "report" / "templates").iterdir()))

    def drawing(self, module: str) -> dict[str, Any]:
        """The params of a rule that draws one module's figures."""
        name = f"harmspectrum.report.figures.{module}"
        return {"module": name, "code": self.code("draw", name)}

    def file(self, key: str, default: str) -> Callable[[Any], str]:
        """The file that a study's dotted `key` names, or else a resource."""
        return lambda wildcards: str(
            attrgetter(key)(self.studies[wildcards.study]) or self.resource(default)
        )

    def settings(self, *sections: str, seeded: bool = False) -> Callable[[Any], dict[str, Any]]:
        """Only these sections of a study's config, so that no other change reruns the rule."""

        def of(wildcards: Any) -> dict[str, Any]:
            merged = {"seed": self.config.seed} if seeded else {}
            for section in sections:
                merged |= getattr(self.studies[wildcards.study], section).model_dump(mode="json")
            return merged

        return of

    def named(self, *sources: str) -> list[str]:
        return [name for name, study in self.studies.items() if study.source in sources]

    def pattern(self, *sources: str) -> str:
        """A wildcard constraint for the studies with these sources."""
        return "|".join(self.named(*sources)) or "(?!)"

    def source(self, source: Source) -> Source:
        return outside.relocated(source, {str(k): v for k, v in self.config.addresses.items()})

    # Targets

    def stage(self, stage: str) -> list[str]:
        """One building stage, for every built study."""
        studies = self._required("build", stage)
        return [path for study in studies for path in self._built(study, [stage])]

    def paper(self) -> list[str]:
        return [
            path for study in self._required("pluriharms", "paper") for path in self._all(study)
        ]

    def analyses(self) -> list[str]:
        """Every study that can be run here."""
        return [path for study in self.studies if self._can_run(study) for path in self._all(study)]

    def everything(self) -> list[str]:
        """What the report is made from."""
        self.wants_report = True
        paths = self.analyses()
        if any(map(self._can_run, self.named("build"))) and any(
            map(self._can_run, self.named("pluriharms"))
        ):
            paths += tables("accuracy", study="annotator").values()
            paths += figures("annotator", "annotator").values()
        if self.config.annotator_check and self._has(EMBEDDER, "The check of the harm score"):
            paths += tables("harm_check", study="annotator").values()
        return paths

    def _required(self, source: str, target: str) -> list[str]:
        if not (studies := self.named(source)):
            sys.exit(f"`{target}` needs a study with `source: {source}`. Enable one in the config.")
        return studies

    def _built(self, study: str, stages: Iterable[str]) -> list[str]:
        paths: list[str] = []
        for stage in stages:
            names, module = STAGES[stage]
            paths += [*tables(*names, study=study).values(), *figures(module, study).values()]
        return paths

    def _all(self, study: str) -> list[str]:
        built = isinstance(self.studies[study], BuiltStudy)
        own = "recovery" if built else "replication"
        paths = self._built(study, STAGES) if built else []
        names = [*layout.STUDY, "codebook", *layout.AGREEMENT, *layout.REGRESSIONS, own]
        paths += tables(*names, study=study).values()
        for module in ("ratings", "agreement", "regressions", own):
            paths += figures(module, study).values()
        return list(dict.fromkeys(paths))

    def _can_run(self, study: str) -> bool:
        source = EMBEDDER if isinstance(self.studies[study], BuiltStudy) else PLURIHARMS
        return self._has(source, f"The study {study!r}")

    def _has(self, source: Source, needed_by: str) -> bool:
        if reason := self._why_unavailable(source.name):
            self.left_out[needed_by] = reason
        return not reason

    def _probe(self, name: str) -> str | None:
        """Asked while the graph is built, so a file that turns up later is used by the next run."""
        source = self.source({each.name: each for each in (PLURIHARMS, EMBEDDER)}[name])
        if all(Path(path).exists() for path in downloads(source).values()):
            return None
        try:
            outside.check_obtainable(source, self.mirrors)
        except outside.Unavailable as reason:
            return str(reason)
        return None
