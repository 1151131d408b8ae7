"""`harmspectrum show`."""

import click


@click.command()
def show() -> None:
    pass
