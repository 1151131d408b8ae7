"""The commands, under one name."""

import logging
from typing import Any

import click

from harmspectrum.cli.analyze import analyze
from harmspectrum.cli.compare import compare
from harmspectrum.cli.project import init, run
from harmspectrum.cli.rate import rate
from harmspectrum.cli.risk import risk
from harmspectrum.cli.serve import serve
from harmspectrum.cli.show import show
from harmspectrum.cli.trace import trace
from harmspectrum.errors import InputError


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        """Run a command. A fault that the user can mend ends it with a message and no traceback."""
        try:
            return super().invoke(context)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(
                f"{error.filename}: {error.strerror}. Check the path."
            ) from None


@click.group(
    cls=Commands,
    commands=[init, run, analyze, rate, risk, serve, show, trace, compare],
    context_settings={"max_content_width": 100},
)
@click.version_option(package_name="harmspectrum")
def main() -> None:
    """Measure where and why people and models disagree about AI harm."""
    logging.basicConfig(format="%(message)s")
