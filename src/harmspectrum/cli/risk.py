"""`harmspectrum risk`."""

import click


@click.command()
def risk() -> None:
    """Risk profiles from a table of scores."""
