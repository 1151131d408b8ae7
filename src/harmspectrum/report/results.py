"""The tables and figures of a results folder, as the report reads them."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from PIL import Image

from harmspectrum.tables import layout, parquet


@dataclass(frozen=True)
class Picture:
    title: str
    address: str  # a data: address, so that the page needs no other file


@dataclass
class Results:
    """One study's files, or the annotator's."""

    name: str
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    pictures: dict[str, Picture] = field(default_factory=dict)
    simulated: bool = False  # whether anything simulated went into it
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # those of each table

    @property
    def rated(self) -> bool:
        return self.tables.keys() >= {*layout.STUDY}

    @property
    def by_models(self) -> bool:
        return self._has_raters("model")

    @property
    def simulated_ratings(self) -> bool:
        return self._has_raters("simulated")

    @property
    def tags(self) -> list[str]:
        """What a reader must know before taking its numbers for people's."""
        tags = ["ratings by models"] * self.by_models
        if self.simulated_ratings:
            return ["simulated ratings", *tags]
        if self.simulated:
            return ["simulated scores" if "profiles" in self.tables else "simulated inputs", *tags]
        return tags + ["scores by models"] * ("risk_answers" in self.tables)

    def _has_raters(self, kind: str) -> bool:
        return "raters" in self.tables and bool(self.tables["raters"]["kind"].eq(kind).any())

    def add(self, path: Path) -> None:
        if path.suffix == ".parquet":
            self.tables[path.stem] = parquet.read(path)
            provenance = parquet.read_provenance(path)
            self.simulated |= bool(provenance.get("simulated"))
            self.settings[path.stem] = provenance.get("settings", {})
            return
        with Image.open(path) as image:
            title = image.info.get("Title", "")
        # A figure without a title stands in for one that the study cannot support.
        if title:
            data = base64.b64encode(path.read_bytes()).decode()
            self.pictures[path.stem] = Picture(title, f"data:image/png;base64,{data}")


def gather(paths: Iterable[Path], root: Path) -> dict[str, Results]:
    """By the name of the folder under `root`."""
    folders: dict[str, Results] = {}
    for path in paths:
        name = path.relative_to(root).parts[0]
        folders.setdefault(name, Results(name)).add(path)
    return folders
