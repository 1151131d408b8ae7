"""The checksums and versions of a run."""

from pathlib import Path


def write_manifest(folder: Path) -> None:
    pass
