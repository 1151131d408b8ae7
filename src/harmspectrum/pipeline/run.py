"""One run of the workflow: its config, its lock and its last lines."""

import atexit
import os
import shlex
import sys
import time
from collections.abc import Mapping
from contextlib import chdir
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from harmspectrum.config.root import parse_config
from harmspectrum.errors import InputError, listing
from harmspectrum.home import RESULTS
from harmspectrum.pipeline.forking import fork_scripts
from harmspectrum.pipeline.manifest import write_manifest
from harmspectrum.pipeline.paths import LEDGER, LOGS, REPORT
from harmspectrum.pipeline.plan import Plan
from harmspectrum.pipeline.preflight import check_seeds
from harmspectrum.pipeline.surveys import why_no_raters
from harmspectrum.pipeline.targets import Targets
from harmspectrum.pipeline.withdrawals import remove_withdrawn


class Run:
    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        """Check the config and plan the run. `workflow` is Snakemake's workflow object."""
        # With --directory, Snakemake leaves the working folder before the last lines are printed.
        self._folder = Path.cwd()
        files = workflow.configfiles
        names = listing(dict.fromkeys(os.path.relpath(file) for file in files))
        try:
            self.plan = Plan(
                parse_config(config, f"The config ({names} and any --config)"), workflow
            )
        except InputError as error:
            sys.exit(str(error))
        self.targets = Targets(self.plan)
        _allow_spaces_in_python()
        self._lock = FileLock(Path(".snakemake") / "harmspectrum.lock")
        self.started = time.time()
        self._failed, self._workflow = False, workflow
        self._withdrawals: list[str] = []
        # Snakemake has no hook for a run with nothing to do, and logs more after its hooks.
        atexit.register(self._print_last_lines)

    def start(self) -> None:
        if not self._claim_results():
            self.started, self._failed = float("inf"), True
            sys.exit(f"Another run is at work in {self._folder}. Wait for it to end, or stop it.")
        jobs = list(self._workflow.dag.needrun_jobs())
        try:
            check_seeds(self.plan, jobs)
        except InputError as error:
            self._failed = True
            sys.exit(str(error))
        LEDGER.unlink(missing_ok=True)
        fork_scripts(jobs)

    def _claim_results(self) -> bool:
        """Take the lock and remove withdrawn answers, or return False if another run has it."""
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            return False
        self._withdrawals = remove_withdrawn(self.plan.config)
        return True

    def finish(self) -> None:
        write_manifest(RESULTS)

    def fail(self) -> None:
        self._failed = True
        # The jobs that did end have changed the results.
        if self._lock.is_locked and RESULTS.exists():
            write_manifest(RESULTS)

    def _print_last_lines(self) -> None:
        if self._workflow.execution_settings is None:  # as for --report and --rulegraph
            return
        of_surveys = self._close_surveys()
        lines = self._errors() if self._failed else self._output_locations() + self._summaries()
        lines += [f"{what} was left out: {why}" for what, why in self.targets.left_out.items()]
        if lines := lines + of_surveys:
            print("", *lines, sep="\n", file=sys.stderr)

    def _close_surveys(self) -> list[str]:
        """Return the lines on withdrawals, and on each survey of this run that has no raters."""
        workflow = self._workflow
        if workflow.dryrun or not workflow.is_main_process or workflow.dag is None:
            return []
        with chdir(self._folder):
            # A run with nothing to do has not called `start`.
            if not (self._lock.is_locked or self._claim_results()):
                return []
            read = [job.wildcards.study for job in workflow.dag.jobs if job.name == "read_answers"]
            return [*self._withdrawals, *filter(None, map(why_no_raters, sorted(read)))]

    def _for_display(self, path: Path) -> Path:
        path = self._folder / path
        return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path

    def _new_files(self, pattern: str) -> list[Path]:
        return sorted(
            path for path in self._folder.glob(pattern) if path.stat().st_mtime >= self.started
        )

    def _errors(self) -> list[str]:
        lines = []
        for path in self._new_files(f"{LOGS}/**/*.error"):
            lines += [
                path.read_text("utf-8"),
                f"Log: {self._for_display(path.with_suffix('.log'))}",
            ]
        return lines

    def _summaries(self) -> list[str]:
        return [f"\n{path.read_text('utf-8')}" for path in self._new_files(f"{LOGS}/**/*.summary")]

    def _output_locations(self) -> list[str]:
        lines = []
        for what, pattern in [("Tables", "*/**/*.parquet"), ("Figures", "*/figures/*.png")]:
            if folders := sorted(
                {
                    f"{self._for_display(path.parent)}/"
                    for path in self._new_files(f"{RESULTS}/{pattern}")
                }
            ):
                lines.append(f"{what + ':':9}{'  '.join(folders)}")
        if lines:
            lines.append(f"Logs:    {self._for_display(LOGS)}/")
        if self.targets.wants_report and (self._folder / REPORT).exists():
            lines.append(f"Report:  {self._for_display(REPORT)}  (open it in a browser)")
        return lines


def _allow_spaces_in_python() -> None:
    """Call Python by its bare name if need be, since Snakemake does not quote its path."""
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, os.environ.get("PATH", os.defpath)])
