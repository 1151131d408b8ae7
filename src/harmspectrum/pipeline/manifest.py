"""The checksums and versions of a run."""

import json
import logging
import platform
import re
from contextlib import suppress
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from harmspectrum.errors import InputError
from harmspectrum.tables.memory import store

log = logging.getLogger(__name__)


def write_manifest(folder: Path, command: str | None = None) -> None:
    """Record the tables and figures of a results folder, or of one study's, as they are now.

    `command` names the command that wrote every file in the folder, if one did.
    """
    # Imported here, since Snakemake imports this module at its start.
    from harmspectrum.provenance import inventory
    from harmspectrum.tables.parquet import checksum

    if not folder.is_dir():
        return
    path = folder / inventory.MANIFEST
    try:
        recorded = inventory.read_manifest(path) if path.exists() else {}
    except InputError as error:
        # It may be a file of the user's own, and it is no reason to fail a finished run.
        log.warning("No manifest was written. %s", error)
        return
    now = versions()
    files = {
        name: replace(entry, versions=entry.versions or now)
        for name, entry in inventory.scan(folder, recorded).items()
    }
    fetched = [] if inventory.is_study(folder) else inventory.visible(folder, "downloads/**/*")
    downloads = {
        file.relative_to(folder).as_posix(): checksum(file) for file in fetched if file.is_file()
    }
    manifest = inventory.as_manifest(files, downloads)
    if command:
        report = folder / inventory.REPORT
        manifest |= {
            "command": command,
            "report_sha256": checksum(report) if report.exists() else None,
        }
    text = json.dumps(manifest, indent=1, sort_keys=True)
    store(path, f"{text}\n".encode())


def versions() -> dict[str, str]:
    """Return the versions of Python, harmspectrum and the libraries that it requires."""
    found = {"python": platform.python_version()}
    required = (line for line in metadata.requires("harmspectrum") or [] if "extra ==" not in line)
    for name in ["harmspectrum", *(re.split(r"[^\w.-]", line)[0] for line in required)]:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found
