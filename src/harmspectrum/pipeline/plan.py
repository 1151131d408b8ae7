"""From the config to what the rules need: paths, settings and targets."""

import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any, cast

from harmspectrum.config import Config, Section, TableStudy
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
# The table that only studies of one source have.
OWN_TABLE = {"build": "recovery", "pluriharms": "replication", "table": "import_notes"}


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
        self.requested: Callable[[], Iterable[str]] = list
        # Each is asked once, so that the answers hold for the whole run.
        self._why_unavailable, self._audited = cache(self._probe), cache(self._was_audited)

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
        """Only these sections or keys of a study's config, so that no other reruns the rule."""

        def of(wildcards: Any) -> dict[str, Any]:
            merged = {"seed": self.config.seed} if seeded else {}
            for section in sections:
                value = attrgetter(section)(self.studies[wildcards.study])
                whole = isinstance(value, Section)
                merged |= (
                    value.model_dump(mode="json") if whole else {section.split(".")[-1]: value}
                )
            return merged

        return of

    def user_files(self, wildcards: Any) -> dict[str, str]:
        return {name: str(path) for name, path in self._table(wildcards).files().items()}

    def user_options(self, wildcards: Any) -> dict[str, Any]:
        return self._table(wildcards).options()

    def _table(self, wildcards: Any) -> TableStudy:
        return cast(TableStudy, self.studies[wildcards.study])

    def calibration(self, wildcards: Any) -> dict[str, str]:
        study = wildcards.study
        return tables("calibration", study=study) if self._audited(study) else {}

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
        source = self.studies[study].source
        names = [*layout.STUDY, "codebook", *layout.ANALYSES, OWN_TABLE[source]]
        modules = [*layout.ANALYSIS_FIGURES, *{OWN_TABLE[source]} & set(layout.FIGURES)]
        if self._audited(study):
            names, modules = [*names, *layout.AUDIT], [*modules, "audit"]
        paths = self._built(study, STAGES) if source == "build" else []
        paths += tables(*names, study=study).values()
        paths += [path for module in modules for path in figures(module, study).values()]
        return list(dict.fromkeys(paths))

    def _was_audited(self, study: str) -> bool:
        """Once a study has an audit, every run keeps it current, so the report is never stale."""
        done = all(Path(path).exists() for path in tables(*layout.AUDIT, study=study).values())
        return done or "audit" in self.requested()

    def _can_run(self, study: str) -> bool:
        needs = {"build": EMBEDDER, "pluriharms": PLURIHARMS}.get(self.studies[study].source)
        return needs is None or self._has(needs, f"The study {study!r}")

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
