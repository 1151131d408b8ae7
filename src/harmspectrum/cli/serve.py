"""`harmspectrum serve`."""

from pathlib import Path

import click

from harmspectrum.cli.options import FILE


@click.command()
@click.argument("study")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--configfile", type=FILE, multiple=True, help="A config whose keys override the default's."
)
def serve(study: str, port: int, host: str, configfile: tuple[Path, ...]) -> None:
    """Collect people's ratings of a study's prompts, in a web survey.

    Run it where you run snakemake. The next run analyses the answers as the study STUDY-people.
    """
    from harmspectrum.pipeline.serving import serve_study

    serve_study(study, configfile, host=host, port=port)
