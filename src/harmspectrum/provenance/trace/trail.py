"""A study's tables, as one prompt's trace reads them, and what the trace has found so far."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum import catalogue
from harmspectrum.errors import InputError, counted, listing
from harmspectrum.provenance.opening import provenance_of, reading
from harmspectrum.provenance.terminal import frame_grid, prose, shown
from harmspectrum.tables import parquet

MOST_ROWS = 20
# The tables of a survey's results that lie with the study whose prompts it showed.
_BORROWED = ("build", "demographic")
# Other inputs, such as `items` or `demographics`, may be a file from outside under the same name.
_CHAIN = (
    "seeds",
    "variants",
    "features",
    "duplicates",
    "curated",
    "domain_prompts",
    "ratings",
    "risk_judgements",
)


class Trail:
    def __init__(self, folder: Path, prompts_from: Path, *, everything: bool) -> None:
        self.lines: list[str] = []
        self.stops: list[str] = []
        self._folder, self._prompts_from, self.everything = folder, prompts_from, everything
        self._tables: dict[str, pd.DataFrame] = {}

    def path(self, name: str) -> Path:
        borrowed = catalogue.TABLES[name].folder in _BORROWED
        return catalogue.table_path(self._prompts_from if borrowed else self._folder, name)

    def has(self, name: str) -> bool:
        return self.path(name).is_file()

    def table(self, name: str) -> pd.DataFrame:
        """Read a table, or return an empty one if the study lacks it."""
        if not self.has(name):
            return pd.DataFrame(columns=list(catalogue.TABLES[name].columns))
        if name not in self._tables:
            with reading(self.path(name)):
                table = parquet.read(self.path(name))
            required = (
                key for key, each in catalogue.TABLES[name].columns.items() if each.required
            )
            if lacking := [key for key in required if key not in table]:
                raise InputError(
                    f"{self.path(name)} lacks the columns {listing(lacking)}. Another program or "
                    "an earlier harmspectrum wrote it; make it again."
                )
            self._tables[name] = table
        return self._tables[name]

    def rows(self, name: str, **wanted: object) -> pd.DataFrame:
        table = self.table(name)
        for column, value in wanted.items():
            table = table[table[column] == value]
        return table

    def row(self, name: str, **wanted: object) -> dict[str, Any]:
        """Return the first matching row without its nulls, or an empty dict."""
        rows = self.rows(name, **wanted)
        return rows.iloc[0].dropna().to_dict() if len(rows) else {}

    def setting(self, table: str, key: str) -> str:
        return shown(provenance_of(self.path(table)).get("settings", {}).get(key, "not recorded"))

    def simulated(self, table: str) -> bool:
        if not self.has(table):
            return False
        labelled = table == "ratings" and len(self.rows("raters", kind="simulated"))
        return bool(labelled or provenance_of(self.path(table)).get("simulated"))

    def add_heading(self, title: str, table: str) -> None:
        label = ", SIMULATED" if table != "items" and self.simulated(table) else ""
        self.lines += ["", f"{title}{label}  ({self.path(table)})"]

    def add_text(self, *paragraphs: str) -> None:
        self.lines += prose(*paragraphs)

    def add_fields(self, row: dict[str, Any], **titles: str) -> None:
        """Add a line `Title: value` for each of these columns that the row has."""
        most = 10**6 if self.everything else 600
        self.add_text(*(f"{titles[key]}: {shown(row[key], most)}" for key in titles if key in row))

    def add_rows(self, rows: pd.DataFrame, columns: Sequence[str], most: int = 48) -> None:
        listed = rows if self.everything else rows.head(MOST_ROWS)
        if len(listed):
            self.lines += frame_grid(listed.filter(columns), 200 if self.everything else most)
        if hidden := len(rows) - len(listed):
            self.add_text(f"And {counted(hidden, 'more row')}, which --all prints.")

    def stop(self, where: str, why: str) -> None:
        self.stops.append(f"Stopped at {where}: {why}")

    def reached(self, where: str, table: str) -> bool:
        """Say whether a stage has run. If it has not, record that the prompt stops there."""
        if not self.has(table):
            self.stop(where, f"there is no {self.path(table)} yet.")
        return self.has(table)

    def stale(self) -> list[str]:
        """Return a sentence for each table read that was made from an outdated input."""
        now = {name: parquet.checksum(self.path(name)) for name in self._tables}
        return [
            f"{self.path(name)} was made from another {source}.parquet than the one here."
            for name in self._tables
            for source, checksum in provenance_of(self.path(name)).get("inputs", {}).items()
            if source in _CHAIN and now.get(source, checksum) != checksum
        ]
