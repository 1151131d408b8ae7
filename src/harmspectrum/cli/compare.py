"""`harmspectrum compare`."""

import click


@click.command()
def compare() -> None:
    pass
