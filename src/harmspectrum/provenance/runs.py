"""A run that is to be compared, and the order in which its files were made."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

from harmspectrum.catalogue import TABLES
from harmspectrum.errors import InputError
from harmspectrum.provenance.inventory import (
    MANIFEST,
    Files,
    any_manifest,
    is_study,
    read_manifest,
    scan,
)

_PLACES = {name: place for place, name in enumerate(TABLES)}
_FOLDERS = {"figures", *(table.folder for table in TABLES.values())}
# For each table, the table behind each of its inputs that is one.
Sources = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Run:
    files: Files
    recorded: Files  # by its manifest, if it has one
    folder: Path | None  # None if only the manifest is at hand

    def altered(self, name: str) -> bool:
        if name not in self.recorded:
            return False
        return name not in self.files or self.files[name].sha256 != self.recorded[name].sha256


def open_run(path: Path) -> Run:
    """Read a run from a results folder, a study's folder or a manifest."""
    if path.is_file():
        files = read_manifest(path)
        return Run(files, files, None)
    recorded, whole = {}, path.resolve()
    if (path / MANIFEST).is_file():
        recorded = read_manifest(path / MANIFEST)
    elif is_study(path):
        recorded = _recorded_above(whole)
    if not (files := scan(path, recorded)):
        raise InputError(
            f"{path} holds no table of harmspectrum's. Give a results folder, a study's folder "
            f"or a {MANIFEST}."
        )
    return Run(files, recorded, path)


def _recorded_above(study: Path) -> Files:
    """Return a study's entries in the manifest of the results folder that holds it, if any."""
    everything, prefix = any_manifest(study.parent), f"{study.name}/"
    return {
        name.removeprefix(prefix): e for name, e in everything.items() if name.startswith(prefix)
    }


def kind_of(name: str) -> str:
    return PurePosixPath(name).stem


def study_of(name: str) -> str:
    """Return the study that a path belongs to, or "" for a path within a study's own folder."""
    path = PurePosixPath(name)
    table = TABLES.get(path.stem) if path.suffix == ".parquet" else None
    nested = bool(table.folder) if table else path.parent.name in _FOLDERS
    return (path.parent.parent if nested else path.parent).name


def sources(*runs: Run) -> Sources:
    """Find the table behind each input: by its checksum, or else by its name in the same study."""
    every = [pair for run in runs for each in (run.files, run.recorded) for pair in each.items()]
    holders: dict[str, list[str]] = {}
    for name, entry in every:
        holders.setdefault(entry.sha256, []).append(name)
    # A table that itself reads a file under its own name is not that file.
    named = {
        (study_of(name), kind_of(name)): name
        for name, entry in every
        if entry.provenance and kind_of(name) not in entry.inputs
    }
    found: Sources = {name: {} for name, _ in every}
    for name, entry in every:
        study = study_of(name)
        for key, sha256 in entry.inputs.items():
            if sha256 in holders:
                found[name][key] = min(holders[sha256], key=lambda held: study_of(held) != study)
            elif (study, key) in named:
                found[name].setdefault(key, named[study, key])
    return found


def in_order(made_from: Sources) -> list[str]:
    """Sort tables after their inputs, and otherwise in the catalogue's order. Figures go last."""
    entered = set()

    @cache
    def depth(name: str) -> int:
        # Two runs that read each other's tables could close a circle.
        entered.add(name)
        deepest = max((depth(s) for s in made_from[name].values() if s not in entered), default=0)
        entered.remove(name)
        return deepest + 1

    def place(name: str) -> tuple[bool, int, str, int, str]:
        listed = _PLACES.get(kind_of(name), len(_PLACES))
        return name.endswith(".png"), depth(name), study_of(name), listed, name

    return sorted(made_from, key=place)
