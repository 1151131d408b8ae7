"""A project: a folder with a config, in which the installed workflow runs."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from harmspectrum.errors import InputError
from harmspectrum.home import HOME

CONFIG = Path("config") / "config.yaml"
_COPIED = ("config", "profiles/slurm")
_IGNORED = "/results/\n/.snakemake/\n/replies/\n/surveys/\n"


def config_file() -> Path:
    """The working folder's own, or else the shipped one."""
    return CONFIG if CONFIG.is_file() else HOME / CONFIG


def create(folder: Path) -> None:
    """The rules stay in the package, so that an upgrade reaches every project."""
    files = [path for part in _COPIED for path in (HOME / part).rglob("*") if path.is_file()]
    targets = {path: folder / path.relative_to(HOME) for path in sorted(files)}
    if taken := [target for target in targets.values() if target.exists()]:
        raise InputError(f"{taken[0]} exists already. Nothing was changed; name a new folder.")
    for path, target in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    if not (ignore := folder / ".gitignore").exists():
        ignore.write_text(_IGNORED, encoding="utf-8")


def snakemake_command(options: Sequence[str]) -> list[str]:
    given = {option.partition("=")[0] for option in options}
    if not CONFIG.is_file() and not given & {"--configfile", "--directory", "-d", "-h"}:
        raise InputError(
            f"There is no {CONFIG} in this folder. Go to your project, or start one here with "
            "`harmspectrum init .`."
        )
    # A profile or a cluster sets its own limit. Snakemake takes the last --cores that it is given.
    elsewhere = given & {"--profile", "--executor", "-e"} or os.environ.get("SNAKEMAKE_PROFILE")
    cores = [] if elsewhere or given & {"--jobs", "-j"} else ["--cores", "all"]
    return [sys.executable, "-m", "snakemake", "-s", str(HOME / "Snakefile"), *cores, *options]
