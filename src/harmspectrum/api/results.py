"""What `analyze` and `risk` return."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
from markupsafe import Markup

from harmspectrum import catalogue
from harmspectrum.declarations.steps import Figures, Step
from harmspectrum.errors import InputError, suggestion
from harmspectrum.pipeline.destination import Destination
from harmspectrum.pipeline.engine import draw_figure
from harmspectrum.pipeline.workspace import Workspace
from harmspectrum.tables import parquet

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class UnknownTable(InputError, KeyError):
    """It is a KeyError too, as a mapping's `get` and `in` expect."""

    __str__ = InputError.__str__


class Results(Mapping[str, pd.DataFrame]):
    """The tables of a study, each under its file's name, with the findings and the figures.

    Each table is a fresh copy, so changing it changes nothing else. Nothing is written to the disk
    before `save`.
    """

    def __init__(self, workspace: Workspace, steps: Sequence[Step], command: str) -> None:
        """Run the steps that write tables. The figures wait until they are asked for."""
        workspace.run(step for step in steps if not isinstance(step, Figures))
        self._workspace, self._command = workspace, command
        self._drawn_by = {
            name: step.name for step in steps if isinstance(step, Figures) for name in step.draws
        }
        self._tables = {f.stem: f for f in workspace.files.values() if f.suffix == ".parquet"}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self:
            raise UnknownTable(f"These results have no table {name!r}. {suggestion(name, self)}")
        return parquet.read(self._tables[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._tables

    # A mapping would compare its values, which DataFrames cannot answer with yes or no.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @cached_property
    def findings(self) -> list[str]:
        """The findings in plain sentences, as the command prints them and the report opens."""
        return self._workspace.findings()

    @cached_property
    def left_out(self) -> list[str]:
        """The analyses that the data cannot support, each with the reason."""
        return self._workspace.left_out()

    @property
    def figures(self) -> list[str]:
        """The names that `figure` takes."""
        return list(self._drawn_by)

    def figure(self, name: str) -> "Figure":
        """Draw one of the report's figures, as a matplotlib Figure that pyplot does not track."""
        if name not in self.figures:
            raise InputError(f"There is no figure {name!r}. {suggestion(name, self.figures)}")
        step = catalogue.STEPS[self._drawn_by[name]]
        return draw_figure(step, name, self._workspace.job(step))

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the tables, the figures, `report.html` and the manifest, and return the folder.

        As with the command's `--out`, only earlier results of the same kind are replaced, and a
        name that any other file has taken is refused.
        """
        if not isinstance(folder, str | PathLike):
            raise InputError(f"Give the path of a folder, not {type(folder).__name__}.")
        folder = Path(folder).expanduser()
        steps = [catalogue.STEPS[name] for name in self._drawn_by.values()]
        names = [*self._workspace.files, *catalogue.paths(Path(), steps=steps)]
        destination = Destination(folder, self._command, names)
        try:
            destination.check_free()
            with destination.filling() as staging:
                self._workspace.finish(steps, staging, destination.name)
        except OSError as error:
            raise InputError(
                f"{error.filename or folder}: {error.strerror}. Check the path."
            ) from error
        return folder

    def __repr__(self) -> str:
        lines = [f"{title}: {text}" if title else text for title, text in self._summary()]
        return "\n".join(["<harmspectrum results>", *(f"- {line}" for line in lines)])

    def _repr_html_(self) -> str:
        item = Markup("<li><strong>{}</strong>{}</li>")
        items = (item.format(title and f"{title}: ", text) for title, text in self._summary())
        return str(Markup("<ul>{}</ul>").format(Markup().join(items)))

    def _summary(self) -> Iterable[tuple[str, str]]:
        yield from (("From", tag) for tag in self._workspace.results("").tags)
        yield from (("", sentence) for sentence in (*self.findings, *self.left_out))
        yield "Tables", ", ".join(self)
        yield "Figures", ", ".join(self.figures)
