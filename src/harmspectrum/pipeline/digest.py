"""A digest of the code that a job runs. Snakemake itself sees no change in an imported module."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from harmspectrum.tables.columns import Table

PACKAGE = Path(__file__).parent.parent
# Declarations are no part of a job's code. Its own settings and tables rerun it, and no others.
_DECLARATIONS = re.compile(
    r"(.*/)?(steps|tables|settings|study_settings|registry)\.py|catalogue\.py|config/.*"
)
# Parsing every module instead would add a third of a second to each start of Snakemake.
_IMPORT = re.compile(r"^ *(?:from|import) (harmspectrum[\w.]*)(?: import (\([^)]*\)|.*))?", re.M)


def code_digest(files: Iterable[Path], tables: Iterable[Table] = ()) -> str:
    """Digest some files, all of harmspectrum that they import, and the checks of some tables."""
    reached, waiting = set(), list(files)
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += _imports(path)
    # Sorted by content, since the order of the paths depends on where the package is installed.
    parts = [*sorted(map(_text, reached)), *(table.checks() for table in tables)]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def module_file(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@cache
def _imports(path: Path) -> list[Path]:
    """Return the modules that a file imports. A package's own file holds only a docstring."""
    modules = [
        each
        for module, names in _IMPORT.findall(_text(path))
        for each in [module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))]
    ]
    files = filter(Path.is_file, map(module_file, modules))
    return [file for file in files if not _DECLARATIONS.fullmatch(str(file.relative_to(PACKAGE)))]
