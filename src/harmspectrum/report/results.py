"""The tables and figures of one study, as the report reads them."""

import base64
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import pandas as pd
from PIL import Image

from harmspectrum.declarations.steps import STUDY, Analysis
from harmspectrum.tables import parquet


@dataclass(frozen=True)
class Picture:
    title: str
    address: str  # a data: address, so that the page needs no other file


class StoredTables(Mapping[str, pd.DataFrame]):
    """Tables by name, each read when it is first asked for."""

    def __init__(self, paths: Mapping[str, Path]) -> None:
        self._paths, self._read = paths, cache(parquet.read)

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self._read(self._paths[name])

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


@dataclass(frozen=True)
class StudyResults:
    """One study's files, or the annotator's."""

    name: str
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    pictures: Mapping[str, Picture] = field(default_factory=dict)
    simulated: bool = False  # whether anything simulated went into it
    settings: Mapping[str, dict[str, Any]] = field(default_factory=dict)  # those of each table

    @classmethod
    def of(cls, name: str, files: Iterable[Path]) -> Self:
        tables, pictures = {}, {}
        for path in files:
            if path.suffix == ".parquet":
                tables[path.stem] = path
            elif picture := _picture(path.read_bytes()):
                pictures[path.stem] = picture
        records = {table: parquet.read_provenance(path) for table, path in tables.items()}
        return cls(
            name,
            StoredTables(tables),
            pictures,
            simulated=any(record.get("simulated") for record in records.values()),
            settings={table: record.get("settings", {}) for table, record in records.items()},
        )

    def shows(self, analysis: Analysis) -> bool:
        return any(name in self.tables for name in analysis.shown_with or analysis.tables)

    @property
    def rated(self) -> bool:
        return all(name in self.tables for name in STUDY)

    @property
    def by_models(self) -> bool:
        return self._has_raters("model")

    @property
    def simulated_ratings(self) -> bool:
        return self._has_raters("simulated")

    @property
    def tags(self) -> list[str]:
        """Return the labels that warn a reader when the numbers are not people's."""
        tags = ["ratings by models"] if self.by_models else []
        if self.simulated_ratings:
            return ["simulated ratings", *tags]
        if self.simulated:
            return ["simulated scores" if "profiles" in self.tables else "simulated inputs", *tags]
        return [*tags, "scores by models"] if "risk_answers" in self.tables else tags

    def _has_raters(self, kind: str) -> bool:
        return "raters" in self.tables and bool(self.tables["raters"]["kind"].eq(kind).any())


def _picture(png: bytes) -> Picture | None:
    """Return None for a figure with no title, which stands in for one that cannot be drawn."""
    title = Image.open(BytesIO(png)).info.get("Title")
    return (
        Picture(title, f"data:image/png;base64,{base64.b64encode(png).decode()}") if title else None
    )


def gather(paths: Iterable[Path], root: Path) -> dict[str, StudyResults]:
    """Return the results in each folder under `root`, by the folder's name."""
    folders: dict[str, list[Path]] = {}
    for path in paths:
        folders.setdefault(path.relative_to(root).parts[0], []).append(path)
    return {name: StudyResults.of(name, files) for name, files in folders.items()}
