"""`harmspectrum compare`."""

import sys
from pathlib import Path

import click

from harmspectrum.errors import InputError

RUN = click.Path(exists=True, path_type=Path)


class CannotCompare(click.ClickException):
    """The runs cannot be compared. As with `diff`, exit code 1 is kept for runs that differ."""

    exit_code = 2


@click.command()
@click.argument("a", type=RUN)
@click.argument("b", type=RUN)
def compare(a: Path, b: Path) -> None:
    """Name the first stage at which two runs differ, and the cause.

    A and B are results folders, study folders or manifest.json files. Exits with 0 if they are
    the same, 1 if they differ, and 2 if they cannot be compared.
    """
    # Imported here, so that --help and a mistyped path answer at once.
    from harmspectrum.provenance import comparison
    from harmspectrum.provenance.terminal import page

    try:
        same, lines = comparison.compare(a, b)
    except (InputError, OSError) as error:
        raise CannotCompare(str(error)) from None
    click.echo(page(lines))
    sys.exit(0 if same else 1)
