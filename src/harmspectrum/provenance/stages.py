"""The stages at which two runs differ, and why."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum import catalogue
from harmspectrum.analyses.registry import ANALYSES
from harmspectrum.declarations.steps import STUDY
from harmspectrum.errors import InputError, counted
from harmspectrum.prompts.tables import ANNOTATIONS, CURATION
from harmspectrum.provenance.inventory import Entry
from harmspectrum.provenance.opening import reading
from harmspectrum.provenance.runs import Run, in_order, kind_of, sources, study_of
from harmspectrum.provenance.terminal import flattened, shown
from harmspectrum.provenance.values import differences
from harmspectrum.ratings.tables import COLLECTED
from harmspectrum.tables import parquet

# An analysis with one step is one stage. Any other stage goes by the name of its first table.
_STAGES = {
    "expand": ("variants",),
    "annotate": ("features", *ANNOTATIONS),
    "deduplicate": ("duplicates", "losses"),
    "curate": CURATION,
    "ratings": (*STUDY, "codebook", "planted", *COLLECTED),
    **{
        each.alias or each.name: tuple(each.tables)
        for each in ANALYSES
        if sum(bool(step.writes) for step in each.steps) == 1
    },
}
_STAGE_OF = {table: stage for stage, tables in _STAGES.items() for table in tables}


@dataclass(frozen=True)
class Stage:
    """The differing files that one job wrote."""

    name: str
    files: dict[str, list[str]]  # how each one's data differ; empty if they are the same
    causes: list[str]  # those that begin here
    after: list[str]  # its inputs whose data differ
    versions: list[str] | None  # those that differ; None if a run does not record them

    @property
    def same_data(self) -> bool:
        return not any(self.files.values())


def differing_stages(a: Run, b: Run) -> list[Stage]:
    """Return the stages at which two runs differ, in the order of the pipeline."""
    made_from = sources(a, b)
    changes = {
        name: _change(name, a, b)
        for name in in_order(made_from)
        if name in a.files and name in b.files and a.files[name].sha256 != b.files[name].sha256
    }
    shared = {name: name in changes for name in a.files if name in b.files}
    jobs: dict[tuple[Any, ...], list[str]] = {}
    for name in changes:
        made = [(_job(run.files[name]), run.altered(name)) for run in (a, b)]
        # The stages of one command share their code, and may share their settings and inputs.
        stage = "figures" if name.endswith(".png") else _STAGE_OF.get(kind_of(name))
        jobs.setdefault((study_of(name), stage, *made), []).append(name)

    stages = []
    for first, *others in jobs.values():
        x, y, inputs = a.files[first], b.files[first], made_from[first]
        causes = _tampering(first, a, b)
        if x.provenance and y.provenance:
            causes += (
                _setting_causes(x, y) + _code_causes(x, y) + _input_causes(x, y, inputs, shared)
            )
        changed = [name for key, name in inputs.items() if x.inputs.get(key) != y.inputs.get(key)]
        if first.endswith(".png"):
            # A figure does not record its inputs.
            tables = (name for name in changes if name.endswith(".parquet"))
            changed = [name for name in tables if study_of(name) == study_of(first)]
        files = {name: changes[name] for name in [first, *others]}
        after = [name for name in changed if changes.get(name)]
        stages.append(Stage(_name(first), files, causes, after, changed_versions(x, y)))
    return stages


def changed_versions(a: Entry, b: Entry) -> list[str] | None:
    if not (a.versions and b.versions):
        return None
    return [f"{name} is {both}" for name, both in _differing_values(a.versions, b.versions).items()]


def _name(file: str) -> str:
    kind, study = kind_of(file), study_of(file)
    stage = "figures" if file.endswith(".png") else _STAGE_OF.get(kind, kind)
    return f"{stage} ({study})" if study else stage


def _job(entry: Entry) -> str:
    return json.dumps({**entry.provenance, "table": None}, sort_keys=True)


def _change(name: str, a: Run, b: Run) -> list[str]:
    x, y = a.files[name], b.files[name]
    if name.endswith(".png"):
        return ["The pictures differ."]
    if x.rows is None or y.rows is None:
        return [f"It is not readable Parquet in {'A' if x.rows is None else 'B'}."]
    if x.data_sha256 == y.data_sha256:
        return []
    if a.folder is None or b.folder is None:
        found = f"The stored values differ: {counted(x.rows, 'row')} in A, {y.rows:,} in B."
        same_writer = x.versions and x.versions.get("pyarrow") == y.versions.get("pyarrow")
        doubt = "Another writer may store equal values differently; compare the two folders."
        return [found] if same_writer or x.rows != y.rows else [found, doubt]
    key = catalogue.TABLES[kind_of(name)].key if kind_of(name) in catalogue.TABLES else []
    try:
        return differences(_read(a.folder / name), _read(b.folder / name), key)
    except InputError as error:
        return [str(error)]


def _read(path: Path) -> pd.DataFrame:
    with reading(path):
        return parquet.read(path)


def _tampering(name: str, a: Run, b: Run) -> list[str]:
    causes = []
    for side, run in [("A", a), ("B", b)]:
        if run.altered(name):
            causes.append(f"Altered in {side} after its manifest was written.")
        if name.endswith(".parquet") and not run.files[name].provenance:
            causes.append(f"No provenance in {side}: another program wrote it, or it is damaged.")
    return causes


def _setting_causes(a: Entry, b: Entry) -> list[str]:
    x, y = (dict(flattened(entry.provenance.get("settings", {}))) for entry in (a, b))
    return [f"Setting {key} is {both}." for key, both in _differing_values(x, y).items()]


def _code_causes(a: Entry, b: Entry) -> list[str]:
    keys = ("format_version", "simulated")
    x, y = ({key: entry.provenance.get(key) for key in keys} for entry in (a, b))
    causes = [f"Its record {key!r} is {both}." for key, both in _differing_values(x, y).items()]
    if a.provenance.get("code") != b.provenance.get("code"):
        causes.insert(0, "The code differs.")
    return causes


def _input_causes(a: Entry, b: Entry, tables: dict[str, str], shared: dict[str, bool]) -> list[str]:
    """Name the differing inputs that no earlier stage accounts for.

    `shared` says, for each file that both runs have, whether it differs.
    """
    causes = []
    for key in _differing_values(a.inputs, b.inputs):
        if key not in a.inputs or key not in b.inputs:
            causes.append(f"Only {'A' if key in a.inputs else 'B'} has the input {key!r}.")
        elif not shared.get(tables.get(key, "")):
            both = f"SHA-256 {a.inputs[key][:12]} in A, {b.inputs[key][:12]} in B"
            if tables.get(key) in shared:
                causes.append(
                    f"The input {key!r} differs: {both}. Yet both hold the same {tables[key]}, so "
                    "one read another copy, or is out of date."
                )
            else:
                causes.append(f"The outside input {key!r} differs: {both}.")
    return causes


def _differing_values(a: dict[str, Any], b: dict[str, Any]) -> dict[str, str]:
    """Return a phrase such as `1 in A, 2 in B` for each key whose values differ."""

    def spelt(values: dict[str, Any], key: str) -> str:
        return json.dumps(values[key], ensure_ascii=False) if key in values else "absent"

    pairs = {key: (spelt(a, key), spelt(b, key)) for key in sorted({*a, *b})}
    return {
        key: f"{shown(x, 300)} in A, {shown(y, 300)} in B"
        for key, (x, y) in pairs.items()
        if x != y
    }
