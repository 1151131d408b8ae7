"""A digest of the code that a job runs. Snakemake itself sees no change in an imported module."""

import ast
import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def code_digest(script: Path, *modules: str) -> str:
    """Of a script, some further modules, and all of harmspectrum that they import."""
    waiting, reached = [*_imports(script), *filter(None, map(_file_of, modules))], set()
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += _imports(path)
    digest = hashlib.sha256()
    for path in [script, *sorted(reached)]:
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


@cache
def _imports(path: Path) -> list[Path]:
    names = []
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [file for name in names if (file := _file_of(name))]


def _file_of(module: str) -> Path | None:
    """None for another library's module, and for a package: theirs hold only a docstring."""
    top, *parts = module.split(".")
    if top != PACKAGE.name or not parts:
        return None
    path = PACKAGE.joinpath(*parts).with_suffix(".py")
    return path if path.is_file() else None
