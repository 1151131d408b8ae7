"""The folder that `--out` names. A command changes only what it wrote there itself.

The results are made in a hidden folder, and take their places only when all are there. The
manifest, which moves last, records the command and the checksum of each file that it wrote.
"""

import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from harmspectrum import catalogue
from harmspectrum.errors import InputError, listing
from harmspectrum.pipeline.manifest import write_manifest
from harmspectrum.provenance.inventory import MANIFEST, REPORT, any_manifest
from harmspectrum.provenance.opening import provenance_of
from harmspectrum.tables.parquet import checksum

STAGING, LOCK = ".harmspectrum-partial", ".harmspectrum.lock"
# The first release did not record the command. Each of its tables holds that command's code digest.
_FIRST_RELEASE = {
    "analyze": "09b0243ffc4c74c0",
    "rate": "64717eb366c12cd6",
    "risk": "a2992846819ab6ef",
}


class Destination:
    """A command's output folder. `names` are the paths in it of the files to be written."""

    def __init__(
        self, path: Path, command: str, names: Collection[Path], inputs: Collection[Path] = ()
    ) -> None:
        self.path, self.command, self._inputs = path, command, inputs
        self._names = {*names, Path(MANIFEST)}
        if any(name.suffix == ".png" for name in names):  # a report comes with any figure
            self._names.add(Path(REPORT))
        self.name, self._staging = path.resolve().name, path / STAGING

    def check_free(self) -> None:
        """Refuse a folder in which the command would replace an input, or someone else's file."""
        if self.path.is_file():
            raise InputError(f"{self.path} is a file. Name a folder.")
        own = self._own(self.path) | self._own(self._staging)
        for name in sorted(own | self._names):
            if (path := self.path / name).exists() and any(map(path.samefile, self._inputs)):
                raise InputError(f"{path} would be overwritten. Give --out another folder.")
        taken = {name for name in self._names - own if os.path.lexists(self.path / name)}
        taken |= {
            name.parent
            for name in self._names
            if os.path.lexists(self.path / name.parent) and not (self.path / name.parent).is_dir()
        }
        if taken:
            raise InputError(
                f"In {self.path}, {listing(sorted(taken), 5)} would be overwritten, but "
                f"`harmspectrum {self.command}` did not write {'them' if len(taken) > 1 else 'it'}"
                ", or there were edits since. Nothing was changed. Give --out another folder, or "
                "move what is in the way."
            )

    @contextmanager
    def filling(self) -> Iterator[Path]:
        """Yield an empty folder, whose files replace the earlier results if the block ends well."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            # The system releases this lock when its process ends, however that happens.
            lock = FileLock(self.path / LOCK, timeout=0).acquire()
        except Timeout:
            raise InputError(
                f"Another run is writing to {self.path}. Wait for it to end, or give --out "
                "another folder."
            ) from None
        with lock:
            self.check_free()
            if self._own(self._staging):  # a run was killed while its files were moving
                self._move_in()
            shutil.rmtree(self._staging, ignore_errors=True)
            self._staging.mkdir()
            try:
                yield self._staging
                self.check_free()
                write_manifest(self._staging, self.command)
            except BaseException:
                shutil.rmtree(self._staging)
                raise
            self._move_in()

    def _move_in(self) -> None:
        """Move the staged files to their places. After an interruption it can be called again."""
        stale = self._own(self.path) - _recorded(self._staging, self.command).keys()
        for name in stale - {Path(MANIFEST)}:
            (self.path / name).unlink()
            with suppress(OSError):
                (self.path / name).parent.rmdir()
        staged = [path for path in self._staging.rglob("*") if path.is_file()]
        for path in sorted(staged, key=lambda path: path.name == MANIFEST):
            target = self.path / path.relative_to(self._staging)
            target.parent.mkdir(exist_ok=True)
            shutil.move(path, target)
        shutil.rmtree(self._staging)

    def _own(self, recorded_in: Path) -> set[Path]:
        """Return the unedited files that a folder's manifest credits to this command."""
        recorded = _recorded(recorded_in, self.command)
        own = {
            name
            for name, sha256 in recorded.items()
            if (self.path / name).is_file() and checksum(self.path / name) == sha256
        }
        return own | {Path(MANIFEST)} if recorded else own


def _recorded(folder: Path, command: str) -> dict[Path, str]:
    """Return the checksum of each file that `command` wrote, by its path within the folder."""
    files = {Path(name): entry.sha256 for name, entry in any_manifest(folder).items()}
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes()) if files else {}
    if "command" not in manifest:
        return _of_first_release(folder, command, files)
    if manifest["command"] != command:
        return {}
    own = {name: files[name] for name in _known_paths() & files.keys()}
    report = manifest.get("report_sha256")
    return own | {Path(REPORT): report} if report else own


def _of_first_release(folder: Path, command: str, listed: dict[Path, str]) -> dict[Path, str]:
    """Return the checksums of the files that the first release's `command` wrote.

    Its manifests list a user's own figures too, and leave out the report.
    """
    tables = {
        name: checksum(folder / name)
        for name in _known_paths()
        if name.suffix == ".parquet"
        and (folder / name).is_file()
        and provenance_of(folder / name).get("code") == _FIRST_RELEASE.get(command, "")
    }
    if not tables:
        return {}
    own = tables | {name: listed[name] for name in _known_paths() & listed.keys()}
    report = folder / REPORT
    page = report.read_bytes() if report.is_file() else b""
    if b"<title>harmspectrum report</title>" in page and page.endswith(b"</html>"):
        own[Path(REPORT)] = checksum(report)
    return own


def _known_paths() -> set[Path]:
    return set(catalogue.every_path(Path()))
