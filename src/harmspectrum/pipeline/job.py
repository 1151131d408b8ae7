"""What a rule's script works with: its tables, its settings, its log, and a clean way to fail."""

import logging
import resource
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum.catalogue import TABLES
from harmspectrum.declarations.steps import STUDY
from harmspectrum.errors import InputError
from harmspectrum.pipeline.paths import unmarked
from harmspectrum.tables import parquet
from harmspectrum.tables.notes import tally
from harmspectrum.tables.study import Study

log = logging.getLogger("harmspectrum")


@dataclass
class Job:
    """One run of one rule. Inputs and outputs go by name, and an output's name is its table's."""

    inputs: Mapping[str, Path]
    outputs: Mapping[str, Path]
    settings: dict[str, Any]
    code: str
    threads: int = 1
    summary: str = ""  # what the run's last lines show of this job's result

    def read(self, name: str) -> pd.DataFrame:
        return parquet.read(self.inputs[name])

    def read_study(self, prefix: str = "") -> Study:
        names = (prefix + name for name in (*STUDY, "codebook"))
        return Study(*(self.read(name) for name in names if name in self.inputs))

    def read_all(self) -> dict[str, pd.DataFrame]:
        return {name: self.read(name) for name in self._table_names}

    @property
    def _table_names(self) -> list[str]:
        return [name for name, path in self.inputs.items() if path.suffix == ".parquet"]

    @cached_property
    def simulated(self) -> bool:
        """Say whether any input comes from a simulation. The label passes to every output."""
        records = [parquet.read_provenance(self.inputs[name]) for name in self._table_names]
        return any(record.get("simulated") for record in records)

    def write(self, **tables: pd.DataFrame) -> None:
        if "raters" in tables and tables["raters"]["kind"].eq("simulated").any():
            self.simulated = True
        provenance = {
            "settings": self.settings,
            "seed": self.settings.get("seed"),
            "code": self.code,
            "inputs": {name: parquet.checksum(path) for name, path in self.inputs.items()},
            "simulated": self.simulated,
        }
        for name, table in tables.items():
            # A further column of `raters` would be a trait; its `kind` is the label there.
            if self.simulated and name not in ("items", "raters"):
                table = table.assign(simulated=True)
            write_table(table, self.outputs[name], name, provenance)
            if "reply" in table and len(lost := table.query("status not in ('ok', 'unsure')")):
                counts = tally(lost["status"])
                log.warning("%s: of %s rows, %s.", f"{name}.parquet", f"{len(table):,}", counts)
            log.info("Wrote %s: %s rows", self.outputs[name], f"{len(table):,}")

    def write_study(self, study: Study) -> None:
        self.write(**vars(study))


def write_table(frame: pd.DataFrame, path: Path, name: str, provenance: Mapping[str, Any]) -> None:
    """Write `frame` as the table that is declared under `name`."""
    parquet.write(frame, path, TABLES[name], {"table": name, **provenance})


@contextmanager
def running(snakemake: Any) -> Iterator[Job]:
    """Give the job of a Snakemake script. A user's fault ends it with a message and no traceback.

    That message, or else the job's summary, is left in a file beside the log for the run to print.
    """
    job = Job(
        inputs=unmarked(snakemake.input),
        outputs=unmarked(snakemake.output),
        settings=dict(snakemake.params.get("settings", {})),
        code=snakemake.params.get("code", ""),
        threads=snakemake.threads,
    )
    rule, study, log_file = snakemake.rule, snakemake.wildcards.get("study"), snakemake.log[0]
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    file = logging.FileHandler(log_file, "w", encoding="utf-8")
    logging.basicConfig(handlers=[terminal, file], format="%(message)s")
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
    started = time.perf_counter()
    log.info("Rule %s, with settings %s", rule, job.settings)
    error_file, summary_file = (Path(log_file).with_suffix(end) for end in (".error", ".summary"))
    error_file.unlink(missing_ok=True)
    try:
        yield job
    except InputError as error:
        message = f"Error in study {study!r}: {error}" if study else f"Error: {error}"
        log.error(message)
        error_file.write_text(message, encoding="utf-8")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(f"Rule {rule} was interrupted. The same command resumes the run.")
    except Exception:
        log.exception("Rule %s failed unexpectedly. Please report this.", rule)
        sys.exit(1)
    if job.summary:
        summary_file.write_text(job.summary, encoding="utf-8")
    # macOS counts bytes, and Linux kilobytes.
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / per_megabyte
    log.info("Done in %.1f s, with at most %.0f MB", time.perf_counter() - started, memory)
