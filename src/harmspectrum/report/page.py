"""The report: one HTML page that needs no other file."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from harmspectrum.report import labels as names
from harmspectrum.report.contents import chapter
from harmspectrum.report.explorer import explore
from harmspectrum.report.findings.summary import findings
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import Results

MISSING = "\N{EN DASH}"
# Of a report with no ratings, by the table that all of its studies have.
TITLES = {
    "profiles": "How much harm each model risks",
    "moderation_scores": "How well moderators judge harm",
    "domain_counts": "Prompts by domain of harm",
}


def render(
    folders: Mapping[str, Results],
    labels: Labels,
    left_out: Mapping[str, str],
    published: pd.DataFrame | None = None,
) -> str:
    """`left_out` says why each study that the config asks for is not here.

    `published` holds the paper's benchmark scores, for a study of its release.
    """
    environment = Environment(
        loader=PackageLoader("harmspectrum.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number=number, percent=percent, method=names.method_label, p_value=p_value, claimed=claimed
    )
    environment.globals.update(models=names.MODELS, specs=names.SPECS, measures=names.MEASURES)
    environment.globals.update(
        outcomes=names.OUTCOMES,
        families=names.FAMILIES,
        kinds=names.KINDS,
        rules=names.RULES,
        disparities=names.DISPARITIES,
        references=names.REFERENCES,
        information=names.INFORMATION,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    annotator = folders.get("annotator")
    if annotator and not annotator.tables.keys() & {"accuracy", "harm_check"}:
        annotator = None  # a command's folder may have any name
    studies = [results for results in folders.values() if results is not annotator]
    own = {study.name: labels.with_codebook(study.tables.get("codebook")) for study in studies}
    studies.sort(key=lambda study: study.simulated)
    template = environment.get_template("study.html")
    chapters = {}
    # A study's name may hold anything, so its anchor is its place.
    for place, study in enumerate(studies, 1):
        explorer = explore(study, own[study.name])
        html = template.render(study=study, labels=own, explorer=explorer, published=published)
        chapters[study.name] = chapter(f"study-{place}", html)
    script = (files("harmspectrum.report") / "templates" / "explorer.js").read_text("utf-8")
    return environment.get_template("report.html").render(
        title=_title(studies),
        studies=studies,
        chapters=chapters,
        annotator=annotator,
        findings={study.name: findings(study, own[study.name]) for study in studies},
        labels=own,
        left_out=left_out,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _title(studies: Sequence[Results]) -> str:
    if any(study.rated for study in studies):
        return "Where ratings of harm disagree"
    for table, title in TITLES.items():
        if studies and all(table in study.tables for study in studies):
            return title
    return "Measures of harm"


def number(value: Any, places: int = 0) -> str:
    if pd.isna(value):
        return MISSING
    return f"{value:z,.{places}f}".replace("-", "\N{MINUS SIGN}")


def percent(value: Any, places: int = 0) -> str:
    return MISSING if pd.isna(value) else f"{value:.{places}%}"


def p_value(value: float) -> str:
    return "< 0.001" if pd.notna(value) and value < 0.001 else number(value, 3)


def claimed(value: float, measure: str) -> str:
    """A value of the replication table, in the terms of its claim."""
    if pd.isna(value):
        return MISSING
    if measure == "sign":
        return {1: "raises", -1: "lowers", 0: "not shown"}[int(value)]
    if measure == "false_positives":
        return percent(value, 1)
    if measure == "present":
        return "yes" if value else "not shown"
    return f"{value:,.1f}".removesuffix(".0") if value > 1000 else f"{value:.3g}"
