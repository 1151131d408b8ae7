"""The tables and figures in a folder, and the manifest that records them."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from harmspectrum import catalogue
from harmspectrum.errors import InputError
from harmspectrum.provenance.opening import is_provenance, provenance_of, reading
from harmspectrum.tables.parquet import checksum

MANIFEST, REPORT = "manifest.json", "report.html"
FORMAT_VERSION = 1
_NOT_STUDIES = ("logs", "shards", "downloads")
_FOLDERS = sorted({table.folder for table in catalogue.TABLES.values()})


@dataclass(frozen=True)
class Entry:
    """What a manifest records of one file. A figure has only its checksum and versions."""

    sha256: str
    data_sha256: str | None = None  # of the table without its provenance
    rows: int | None = None
    provenance: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)

    @property
    def inputs(self) -> dict[str, str]:
        return self.provenance.get("inputs", {})


Files = dict[str, Entry]


def is_study(folder: Path) -> bool:
    return any(catalogue.table_path(folder, name).is_file() for name in catalogue.TABLES)


def studies_in(folder: Path) -> list[Path]:
    others = (path for path in visible(folder, "*") if path.name not in _NOT_STUDIES)
    return [path for path in others if path.is_dir() and is_study(path)]


def visible(folder: Path, pattern: str) -> list[Path]:
    return [
        path
        for path in sorted(folder.glob(pattern))
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]


def scan(folder: Path, recorded: Files) -> Files:
    """List the files of a study or results folder. An unchanged one keeps its recorded versions."""
    files = {}
    for study in [folder] if is_study(folder) else studies_in(folder):
        # A command may have filled a folder under results/, with a manifest of its own.
        own = any_manifest(study)
        for path in _results(study):
            name, entry = path.relative_to(folder).as_posix(), _entry(path)
            for earlier in (recorded.get(name), own.get(path.relative_to(study).as_posix())):
                if earlier and earlier.sha256 == entry.sha256:
                    entry = replace(entry, versions=earlier.versions)
            files[name] = entry
    return files


def _results(study: Path) -> Iterator[Path]:
    """Yield a study's tables and figures, and skip the user's own tables."""
    for folder in _FOLDERS:
        for path in filter(Path.is_file, visible(study / folder, "*.parquet")):
            if path.stem in catalogue.TABLES or provenance_of(path):
                yield path
    yield from filter(Path.is_file, visible(study / "figures", "*.png"))


def _entry(path: Path) -> Entry:
    if path.suffix != ".parquet":
        return Entry(checksum(path))
    try:
        with reading(path), pq.ParquetFile(path) as file:
            columns = json.dumps([(each.name, str(each.type)) for each in file.schema_arrow])
            rows, footer = file.metadata.num_rows, file.metadata.serialized_size
    except InputError:
        return Entry(checksum(path))
    # The provenance lies in the footer, so the bytes before it stand for the values.
    content = memoryview(path.read_bytes())
    data = hashlib.sha256(columns.encode())
    data.update(content[: -footer - 8])
    return Entry(hashlib.sha256(content).hexdigest(), data.hexdigest(), rows, provenance_of(path))


def as_manifest(files: Files, downloads: dict[str, str]) -> dict[str, Any]:
    """Build the manifest. Files share their versions, so each set is written once, by digest."""
    return {
        "format_version": FORMAT_VERSION,
        "files": {
            name: {**vars(entry), "versions": _digest(entry.versions)}
            for name, entry in files.items()
        },
        "outside": _outside(files, downloads),
        "versions": {_digest(entry.versions): entry.versions for entry in files.values()},
    }


def _digest(versions: dict[str, str]) -> str:
    return hashlib.sha256(json.dumps(versions, sort_keys=True).encode()).hexdigest()[:8]


def _outside(files: Files, downloads: dict[str, str]) -> list[dict[str, Any]]:
    """List the downloads, and each input that is not a table of this folder."""
    paths = {sha256: path for path, sha256 in downloads.items()}
    names: dict[str, set[str]] = {sha256: set() for sha256 in paths}
    own = {entry.sha256 for entry in files.values()}
    for entry in files.values():
        for name, sha256 in entry.inputs.items():
            if sha256 not in own:
                names.setdefault(sha256, set()).add(name)
    return [
        {"sha256": sha256, "path": paths.get(sha256), "read_as": sorted(names[sha256])}
        for sha256 in sorted(names)
    ]


def read_manifest(path: Path) -> Files:
    try:
        manifest = json.loads(path.read_bytes())
        version = manifest["format_version"]
        if version <= FORMAT_VERSION:
            return {
                name: _recorded(entry, manifest["versions"])
                for name, entry in manifest["files"].items()
            }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{path} is not a manifest of harmspectrum's, or is damaged. Give a results folder, a "
            f"study's folder or their {MANIFEST}; delete a damaged one."
        ) from None
    raise InputError(
        f"{path} has manifest format {version}, and this harmspectrum reads up to "
        f"{FORMAT_VERSION}. Upgrade harmspectrum to open it."
    )


def any_manifest(folder: Path) -> Files:
    """Return the files in a folder's manifest, or none if it has no readable manifest."""
    try:
        return read_manifest(folder / MANIFEST)
    except (InputError, OSError):
        return {}


def _recorded(entry: dict[str, Any], versions: dict[str, Any]) -> Entry:
    if not is_provenance(entry["provenance"]):
        raise TypeError
    rows = None if entry["rows"] is None else int(entry["rows"])
    made_with = dict(versions[entry["versions"]])
    return Entry(str(entry["sha256"]), entry["data_sha256"], rows, entry["provenance"], made_with)
