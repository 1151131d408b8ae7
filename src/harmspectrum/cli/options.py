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
    """Return the option for a key of the config, with that key's description as its help."""
    description = " ".join(str(of.model_fields[name].description).split())
    return click.option(f"--{name.replace('_', '-')}", metavar=metavar, help=description, **more)


def _parse_list(_context: Any, _option: Any, given: tuple[str, ...]) -> list[str]:
    """Split at commas. An entry that holds a comma goes in double quotes, as in CSV."""
    return [entry for listed in given for entry in split_names(listed)]


def parse_mapping(context: Any, option: Any, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [entry.rpartition("=") for entry in _parse_list(context, option, given)]
    if not all(label for label, _, _ in pairs):
        raise click.BadParameter('Write each as LABEL=VALUE, such as "No=0,Yes=1".')
    return {label.strip(): value for label, _, value in pairs}


LIST: Any = {"multiple": True, "callback": _parse_list}


def print_findings(workspace: Any, out: Path) -> None:
    for line in [*workspace.findings(), *workspace.left_out()]:
        click.echo(textwrap.fill(line, 100, initial_indent="\n"))
    click.echo(f"\nReport: {out / 'report.html'}")
