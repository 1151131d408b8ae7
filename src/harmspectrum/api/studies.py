"""Reading a study from a DataFrame, a file or a study's folder."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from pandera.errors import SchemaError, SchemaErrors

from harmspectrum import catalogue
from harmspectrum.config.root import Config
from harmspectrum.config.studies import TableStudy
from harmspectrum.declarations.settings import as_list, parse_options
from harmspectrum.declarations.steps import STUDY
from harmspectrum.errors import InputError, listing
from harmspectrum.pipeline.job import Job
from harmspectrum.pipeline.workspace import Workspace, source_steps
from harmspectrum.provenance.opening import reading
from harmspectrum.tables import parquet
from harmspectrum.tables.formats.frame import frame_as_file
from harmspectrum.tables.memory import MemoryFile
from harmspectrum.tables.study import Study

Source: TypeAlias = pd.DataFrame | str | PathLike[str]
_FRAMES = (*STUDY, "codebook")
# What messages call a DataFrame that stands for each kind of file.
_FRAME_NAMES = {
    "file": "the DataFrame",
    "ratings_file": "the DataFrame",
    "raters_file": "the DataFrame of raters",
    "items_file": "the DataFrame of items",
}


@dataclass(frozen=True, repr=False, eq=False)
class ReadStudy(Study):
    """A study with the files that it was read from, whose provenance its results carry on."""

    stored: Mapping[str, Path] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        """What was left out, or read in a way that is not plain."""
        notes = self.stored.get("import_notes")
        return parquet.read(notes)["note"].tolist() if notes else []


def read_study(source: Source, **options: Any) -> ReadStudy:
    """Read ratings as a study: the tables `items`, `raters` and `ratings`.

    Parameters
    ----------
    source
        A DataFrame; a CSV, TSV, Excel, JSON Lines or Parquet file; or a study's folder, as the
        workflow, a command or `Results.save` wrote it.
    **options
        How a table is laid out, as for `harmspectrum analyze`: `rater`, `item`, `rating`, `scale`,
        `labels`, `traits`, `features`, `text` and the rest. `raters_file` and `items_file` may be
        DataFrames. A folder takes none.

    Returns
    -------
    Study
        Its ratings run from 0 to 1, and its `notes` say what was left out.

    Raises
    ------
    InputError
        If the table or an option cannot be used. The message names the place and the remedy.

    Examples
    --------
    >>> frame = pd.DataFrame({"who": list("aabb"), "prompt": [1, 2, 1, 2], "harm": [1, 5, 2, 4]})
    >>> study = read_study(frame, rater="who", item="prompt", rating="harm", scale=(1, 5))
    >>> study.ratings["rating"].tolist()
    [0.0, 1.0, 0.25, 0.75]
    """
    if is_folder(source):
        stored = read_folder(source, options, STUDY, ("codebook", "import_notes", "planted"))
    else:
        given = {"ratings_file": source, **options}
        settings = parse_options(TableStudy, {"source": "table", **with_files(given, "rating")})
        workspace = Workspace(settings, Config())
        workspace.run(source_steps(settings))
        stored = {file.stem: file for file in workspace.files.values()}
    frames = (parquet.read(stored[name]) for name in _FRAMES if name in stored)
    return ReadStudy(*frames, stored=stored)  # type: ignore[misc]


def files_of(study: Study) -> list[Path]:
    """Return a study's files. A table that the caller made or changed is checked and written."""
    stored = dict(study.stored) if isinstance(study, ReadStudy) else {}
    frames = {name: getattr(study, name) for name in _FRAMES}
    changed = [
        name
        for name in frames
        if name not in stored or not frames[name].equals(parquet.read(stored[name]))
    ]
    if changed:
        stored.pop("import_notes", None)  # they count the rows of another study
    outputs = {name: MemoryFile(catalogue.table_path(Path(), name)) for name in changed}
    job = Job(dict(stored), outputs, {}, code="")
    try:
        job.simulated = job.simulated or study.simulated
        job.write(**{name: frames[name] for name in changed})
    except (SchemaError, SchemaErrors, KeyError) as error:
        raise InputError(
            f"The study's tables are not as read_study gives them: {error!s:.300}. "
            "Change your own table, and read it again."
        ) from None
    for unit in ("rater", "item"):
        ids, known = (frames[name][f"{unit}_id"].astype("str") for name in ("ratings", f"{unit}s"))
        if len(unknown := ids[~ids.isin(known)].unique()):
            raise InputError(
                f"The study has ratings of the {unit}s {listing(unknown, 5)}, which its table "
                f"`{unit}s` lacks. Leave those ratings out too."
            )
    return list((stored | outputs).values())


def is_folder(source: object) -> bool:
    return isinstance(source, str | PathLike) and Path(source).expanduser().is_dir()


def with_files(options: Mapping[str, Any], rated: str) -> dict[str, Any]:
    """Return the options with a file for each DataFrame, and with what only its dtypes say.

    The key `rated` names the column of ratings or scores, in which True and False are 1 and 0.
    """
    options = dict(options)
    if isinstance(labels := options.get("labels"), Mapping):
        options["labels"] = {str(word): value for word, value in labels.items()}
    described = [*as_list(options.get("traits")), *as_list(options.get("features"))]
    for key, name in _FRAME_NAMES.items():
        if isinstance(frame := options.get(key), pd.DataFrame):
            if coded := [name for name in frame.select_dtypes("category") if name in described]:
                options["categorical"] = [*as_list(options.get("categorical")), *coded]
            flags = [name for name in frame.select_dtypes("bool") if name == options.get(rated)]
            if flags and not labels and as_list(options.get("scale")) in ([0, 1], [1, 0]):
                frame = frame.astype(dict.fromkeys(flags, "Int8"))
            options[key] = frame_as_file(frame, name)
        elif not isinstance(frame, str | PathLike | None):
            raise InputError(
                f"Give a DataFrame, a file or a study's folder, not {type(frame).__name__}."
            )
    return options


def read_folder(
    source: Any, options: Mapping[str, Any], required: Iterable[str], optional: Iterable[str] = ()
) -> dict[str, Path]:
    """Return some tables of a study's folder, in memory, so that a later run cannot change them."""
    if options:
        raise InputError(f"{source} is a study's folder, and takes no {listing(options)}.")
    source = Path(source).expanduser()
    stored: dict[str, Path] = {}
    for name in (*required, *optional):
        if (path := catalogue.table_path(source, name)).is_file():
            with reading(path):
                parquet.read(path)
                stored[name] = MemoryFile.holding(path.relative_to(source), path.read_bytes())
        elif name in required:
            raise InputError(
                f"{source} has no {path.relative_to(source)}. Give the folder of one study that "
                f"has {'scores' if name == 'risk_judgements' else 'ratings'}."
            )
    return stored
