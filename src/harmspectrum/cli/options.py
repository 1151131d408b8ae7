"""What the commands share: their options, and how they print their findings."""

import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from harmspectrum.config.studies import TableStudy
from harmspectrum.declarations.settings import Section
from harmspectrum.tables.names import split_names

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def setting(
    name: str, metavar: str | None = None, of: type[Section] = TableStudy, **more: Any
) -> Callable[[Any], Any]:
    """The option for a key of the config, with the same help."""
    description = " ".join(str(of.model_fields[name].description).split())
    return click.option(f"--{name.replace('_', '-')}", metavar=metavar, help=description, **more)


def _listed(_context: Any, _option: Any, given: tuple[str, ...]) -> list[str]:
    """Comma-separated, with CSV's double quotes around an entry that holds a comma."""
    return [entry for listed in given for entry in split_names(listed)]


def mapped(context: Any, option: Any, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [entry.rpartition("=") for entry in _listed(context, option, given)]
    if not all(label for label, _, _ in pairs):
        raise click.BadParameter('Write each as LABEL=VALUE, such as "No=0,Yes=1".')
    return {label.strip(): value for label, _, value in pairs}


LIST: Any = {"multiple": True, "callback": _listed}


def print_findings(workspace: Any, out: Path) -> None:
    for line in [*workspace.findings(), *workspace.left_out()]:
        click.echo(textwrap.fill(line, 100, initial_indent="\n"))
    click.echo(f"\nReport: {out / 'report.html'}")
