"""A project: a folder with a config, in which the installed workflow runs."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml

from harmspectrum.catalogue import STEPS
from harmspectrum.errors import InputError, suggestion
from harmspectrum.home import HOME

CONFIG = Path("config") / "config.yaml"
# A variable, since with --directory Snakemake leaves the project before it reads the config.
LAUNCHED_IN = "HARMSPECTRUM_PROJECT"
_COPIED = ("config", "profiles/slurm")
_IGNORED = "/results/\n/.snakemake/\n/replies/\n/surveys/\n"


def config_file() -> Path:
    """Return the working folder's config, or else the project's, or else the shipped one."""
    folders = (".", os.environ.get(LAUNCHED_IN, "."), HOME)
    return next(filter(Path.is_file, (Path(folder, CONFIG) for folder in folders)))


def read_settings(path: Path) -> dict[str, Any]:
    try:
        given = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(given, dict):
        raise InputError(f"{path} needs `key: value` lines, as {CONFIG} has.")
    return given


def create(folder: Path) -> None:
    """Copy the config and profile. The rules stay in the package, so upgrades reach them."""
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
    _check_options(options)
    # A profile or a cluster sets its own limit. Snakemake takes the last --cores that it is given.
    elsewhere = given & {"--profile", "--executor", "-e"} or os.environ.get("SNAKEMAKE_PROFILE")
    cores = [] if elsewhere or given & {"--jobs", "-j"} else ["--cores", "all"]
    return [sys.executable, "-m", "snakemake", "-s", str(HOME / "Snakefile"), *cores, *options]


def _check_options(options: Sequence[str]) -> None:
    """Refuse the mistakes that Snakemake would answer with a traceback, or with no remedy."""

    def values(start: int) -> list[str]:
        return list(takewhile(lambda word: not word.startswith("-"), options[start:]))

    def after(*flags: str) -> list[str]:
        return [word for at, each in enumerate(options) if each in flags for word in values(at + 1)]

    rules = "".join(path.read_text("utf-8") for path in (HOME / "workflow" / "rules").glob("*.smk"))
    known = ["all", *STEPS, *re.findall(r"^rule (\w+):", rules, re.MULTILINE)]
    for target in values(0):
        if target.isidentifier() and target not in known:
            # The targets that are meant for users have a docstring.
            named = sorted(re.findall(r'^rule (\w+):\n +"""', rules, re.MULTILINE))
            raise InputError(f"There is no target {target!r}. {suggestion(target, named)}")
    files, pairs = after("--configfile", "--configfiles"), after("--config", "-C")
    missing = [file for file in files if not Path(file).is_file()]
    unpaired = [pair for pair in pairs if "=" not in pair]
    if (stray := missing + unpaired) and stray[0] in known:
        raise InputError(f"Put the target first, as in: harmspectrum run {stray[0]} [options]")
    if missing:
        raise InputError(f"There is no config file {missing[0]}. Check the path.")
    if unpaired:
        raise InputError(f"--config takes key=value, not {unpaired[0]!r}.")
    for path in [config_file(), *map(Path, files)]:
        read_settings(path)
