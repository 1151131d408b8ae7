"""`harmspectrum trace`."""

import click


@click.command()
def trace() -> None:
    pass
