"""The report: one HTML page that needs no other file, put together from each analysis's parts."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from harmspectrum.declarations.steps import Analysis
from harmspectrum.errors import counted
from harmspectrum.report.findings import findings
from harmspectrum.report.labels import MEASURES, MODELS, Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.report.wording import number, p_value, percent

TEMPLATES = Path(__file__).parent / "templates"


@dataclass
class Chapter:
    """A study's sections, or an analysis's own chapter."""

    anchor: str
    results: StudyResults
    title: str | None = None  # None for a study's sections
    html: Markup = field(default_factory=Markup)
    headings: dict[str, str] = field(default_factory=dict)  # by their anchors

    def heading(self, text: str) -> Markup:
        """Return a section's heading for a template, and enter it in the contents."""
        anchor = "-".join([self.anchor, *re.findall("[a-z]+", text.lower())])
        self.headings[anchor] = text
        return Markup('<span id="{}"></span><h3>{}</h3>').format(anchor, text)


def render(
    folders: Mapping[str, StudyResults],
    analyses: Sequence[Analysis],
    labels: Labels,
    left_out: Mapping[str, str] | None = None,
) -> str:
    """Return the page. `left_out` says why each study that the config asks for is not here."""
    environment = _environment()

    def add(chapter: Chapter, analysis: Analysis, template: str) -> Chapter:
        modules = (import_module(name, analysis.package) for name in analysis.section_uses)
        source = environment.from_string((analysis.folder / template).read_text("utf-8"))
        chapter.html += Markup(
            source.render(
                study=chapter.results,
                t=chapter.results.tables,
                label=labels.with_codebook(chapter.results.tables.get("codebook")),
                heading=chapter.heading,
                **{module.__name__.rpartition(".")[2]: module for module in modules},
            )
        )
        return chapter

    studies, before, after, shown = [], [], [], []
    # A study's name may hold anything, so its anchor is its place.
    for place, results in enumerate(sorted(folders.values(), key=lambda each: each.simulated), 1):
        own = [analysis for analysis in analyses if results.shows(analysis)]
        apart = [
            add(Chapter(f"{each.name}-{place}", results, each.title), each, "chapter.html")
            for each in _with_file(own, "chapter.html")
        ]
        if sections := _with_file(own, "section.html"):
            studies.append(Chapter(f"study-{place}", results))
            for analysis in sections:
                add(studies[-1], analysis, "section.html")
            before += apart
            shown += sections
        else:
            after += apart
    scripts = _texts(shown, "section.js")
    return environment.get_template("report.html").render(
        title=_title(studies, shown),
        studies=studies,
        chapters=[*before, *studies, *after],
        findings={each.anchor: findings(each.results, analyses, labels) for each in studies},
        left_out=left_out or {},
        styles=_texts(shown, "section.css"),
        scripts={
            base64.b64encode(hashlib.sha256(s.encode()).digest()).decode(): s for s in scripts
        },
    )


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, number=number, percent=percent, p_value=p_value)
    environment.globals.update(models=MODELS, measures=MEASURES)
    compact: Any = {"separators": (",", ":"), "ensure_ascii": False}
    environment.policies["json.dumps_kwargs"] = compact
    return environment


def _with_file(analyses: Sequence[Analysis], file: str) -> list[Analysis]:
    return [analysis for analysis in analyses if (analysis.folder / file).exists()]


def _texts(analyses: Sequence[Analysis], file: str) -> list[str]:
    paths = dict.fromkeys(analysis.folder / file for analysis in _with_file(analyses, file))
    return [path.read_text("utf-8") for path in paths]


def _title(studies: Sequence[Chapter], shown: Sequence[Analysis]) -> str:
    if any(study.results.rated for study in studies):
        return "Where ratings of harm disagree"
    titles = {analysis.title for analysis in shown if analysis.title}
    return titles.pop() if len(titles) == 1 else "Measures of harm"
