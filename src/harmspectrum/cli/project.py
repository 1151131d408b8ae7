"""`harmspectrum init` and `harmspectrum run`: the workflow outside the checkout."""

import os
import shlex
from pathlib import Path

import click

from harmspectrum.cli.options import FOLDER
from harmspectrum.pipeline import project


@click.command()
@click.argument("folder", type=FOLDER)
def init(folder: Path) -> None:
    """Start a project in FOLDER: a config to edit, the examples and a Slurm profile."""
    project.create(folder)
    click.echo(
        f"Edit {folder / project.CONFIG} if you wish, and then:\n\n"
        f"  cd {shlex.quote(str(folder))}\n  harmspectrum run"
    )


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", metavar="[SNAKEMAKE OPTIONS]", nargs=-1, type=click.UNPROCESSED)
def run(options: tuple[str, ...]) -> None:
    """Run the workflow of the project in this folder, by default on every core.

    \b
    harmspectrum run
    harmspectrum run curate --cores 4 --configfile config/examples/own_seeds.yaml
    harmspectrum run --dry-run
    """
    command = project.snakemake_command(options)
    os.execve(command[0], command, {**os.environ, project.LAUNCHED_IN: str(Path.cwd())})
