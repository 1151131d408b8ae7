"""One run of the workflow: its config, its lock and its last lines."""

import atexit
import os
import re
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from harmspectrum.config import parse_config
from harmspectrum.errors import InputError, listing
from harmspectrum.pipeline.plan import REPORT, RESULTS, Plan

LOGS = RESULTS / "logs"


class Run:
    def __init__(
        self, config: Mapping[str, Any], files: Sequence[Path], home: Path, shell: Path
    ) -> None:
        """`home` holds the Snakefile, and `shell` is the folder that the command was typed in."""
        # With --directory, Snakemake leaves the working folder before the last lines are said.
        self._folder, self._shell = Path.cwd(), shell
        names = listing(dict.fromkeys(os.path.relpath(file) for file in files))
        try:
            self.plan = Plan(parse_config(config, f"The config ({names} and any --config)"), home)
        except InputError as error:
            sys.exit(str(error))
        self._lock = FileLock(Path(".snakemake") / "harmspectrum.lock")
        self._started = time.time()
        self._failed = False
        # Snakemake has no hook for a run with nothing to do, and logs more after its hooks.
        atexit.register(self._say_last_lines)

    def start(self) -> None:
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            self._started, self._failed = float("inf"), True
            sys.exit("Another run is at work in this folder. Wait for it to end, or stop it.")

    def fail(self) -> None:
        self._failed = True

    def _say_last_lines(self) -> None:
        lines = self._errors() if self._failed else self._places()
        lines += [f"{what} was left out: {why}" for what, why in self.plan.left_out.items()]
        if lines:
            print("", *lines, sep="\n", file=sys.stderr)

    def _shown(self, path: Path) -> Path:
        path = self._folder / path
        return path.relative_to(self._shell) if path.is_relative_to(self._shell) else path

    def _new(self, pattern: str) -> list[Path]:
        return sorted(
            path for path in self._folder.glob(pattern) if path.stat().st_mtime >= self._started
        )

    def _errors(self) -> list[str]:
        lines = []
        for path in self._new(f"{LOGS}/**/*.log"):
            if found := re.search(r"^Error.*", path.read_text("utf-8"), re.MULTILINE | re.DOTALL):
                lines += [found[0].strip(), f"Log: {self._shown(path)}"]
        return lines

    def _places(self) -> list[str]:
        lines = []
        for what, pattern in [("Tables", "*/**/*.parquet"), ("Figures", "*/figures/*.png")]:
            if folders := sorted(
                {f"{self._shown(path.parent)}/" for path in self._new(f"{RESULTS}/{pattern}")}
            ):
                lines.append(f"{what + ':':9}{'  '.join(folders)}")
        if lines:
            lines.append(f"Logs:    {self._shown(LOGS)}/")
        if self.plan.wants_report and (self._folder / REPORT).exists():
            lines.append(f"Report:  {self._shown(REPORT)}  (open it in a browser)")
        return lines
