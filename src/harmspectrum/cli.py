"""The `harmspectrum` command."""

import csv
import logging
import os
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from harmspectrum.config.building import ModelPanel
from harmspectrum.config.models import ChatModel
from harmspectrum.config.root import Config
from harmspectrum.config.section import Section, parse_options
from harmspectrum.config.studies import TableStudy
from harmspectrum.errors import InputError

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        """A fault that the user can mend ends a command with a message, and no traceback."""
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


@click.group(cls=Commands, context_settings={"max_content_width": 100})
@click.version_option(package_name="harmspectrum")
def main() -> None:
    """Measure where and why people and models disagree about AI harm."""
    logging.basicConfig(format="%(message)s")


def setting(
    name: str, metavar: str | None = None, of: type[Section] = TableStudy, **more: Any
) -> Callable[[Any], Any]:
    """The option for a key of the config, with the same help."""
    description = " ".join(str(of.model_fields[name].description).split())
    return click.option(f"--{name.replace('_', '-')}", metavar=metavar, help=description, **more)


def _listed(_context: Any, _option: Any, given: tuple[str, ...]) -> list[str]:
    """Comma-separated, with CSV's double quotes around an entry that holds a comma."""
    rows = csv.reader(given, skipinitialspace=True)
    return [entry.strip() for row in rows for entry in row if entry.strip()]


def _mapped(context: Any, option: Any, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [entry.rpartition("=") for entry in _listed(context, option, given)]
    if not all(label for label, _, _ in pairs):
        raise click.BadParameter('Write each as LABEL=VALUE, such as "No=0,Yes=1".')
    return {label.strip(): value for label, _, value in pairs}


LIST: Any = {"multiple": True, "callback": _listed}


@main.command()
@click.argument("file", type=FILE)
@setting("rater", "COL")
@setting("item", "COL")
@setting("rating", "COL")
@setting("scale", "LOW HIGH", nargs=2, type=float)
@setting("labels", "A=0,B=1", multiple=True, callback=_mapped)
@setting("traits", "A,B", **LIST)
@setting("features", "A,B", **LIST)
@setting("raters_file", type=FILE)
@setting("items_file", type=FILE)
@setting("categorical", "A,B", **LIST)
@setting("text", "COL")
@setting("level", "COL")
@setting("position", "COL")
@setting("unsure", "A,B", **LIST)
@setting("missing", "A,B", **LIST)
@setting("empty", type=click.Choice(["unsure", "skip"]))
@setting("repeats", is_flag=True)
@setting("kind", type=click.Choice(["human", "model", "simulated"]))
@click.option(
    "--audit", is_flag=True, help="Add the slow checks: resampling, simulation and power."
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Seeds every random choice.")
@click.option(
    "--out",
    type=FOLDER,
    required=True,
    help="The folder for the tables, the figures and report.html.",
)
def analyze(file: Path, out: Path, audit: bool, seed: int, **options: Any) -> None:
    """Analyse a table of ratings: CSV, TSV, Excel, JSON Lines or Parquet.

    \b
    Long:  analyze long.csv --rater who --item prompt --rating harm --scale 1 5 --out study
    Wide:  analyze wide.xlsx --rater who --rating 'Q*' --scale 1 5 --out study
    """
    given = {name: value for name, value in options.items() if value is not None}
    config = parse_options(TableStudy, {"source": "table", "ratings_file": file, **given})

    # Imported here, so that --help and a mistyped option answer at once.
    from harmspectrum.pipeline import standalone

    _tell(standalone.analyze(config, out, seed=seed, audit=audit, workers=os.cpu_count() or 1), out)


def _tell(results: Any, out: Path) -> None:
    from harmspectrum.report.findings import findings, omissions
    from harmspectrum.report.labels import Labels

    for line in [*findings(results, Labels({})), *omissions(results)]:
        click.echo(textwrap.fill(line, 100, initial_indent="\n"))
    click.echo(f"\nReport: {out / 'report.html'}")


@main.command()
@click.argument("file", type=FILE)
@setting("text", "COL", required=True)
@setting("endpoint", "URL", ChatModel, required=True)
@click.option(
    "--model",
    metavar="NAME",
    required=True,
    multiple=True,
    help="The model's name at that endpoint. Repeat it for several.",
)
@setting("key_variable", "NAME", ChatModel)
@click.option(
    "--item", metavar="COL", help="The column of ids. By default item_id, or else 1, 2, 3…"
)
@setting("level", "COL")
@setting("features", "A,B", **LIST)
@setting("repeats", "N", ModelPanel, type=click.IntRange(1, 1000), default=1)
@setting("personas", of=ModelPanel, type=FILE)
@setting("temperature", of=ChatModel, type=float)
@setting("max_tokens", of=ChatModel, type=int)
@setting("concurrency", of=ChatModel, type=int)
@setting("timeout", of=ChatModel, type=float)
@setting("retries", of=ChatModel, type=int)
@setting("max_failures", of=ChatModel, type=int)
@click.option("--dry-run", is_flag=True, help="Say how many calls are needed, and make none.")
@setting("max_calls", "N", Config, type=click.IntRange(0))
@setting("retry_failed", of=Config, is_flag=True)
@click.option(
    "--replies",
    type=FOLDER,
    help="The folder that keeps every reply. By default, replies/ in --out.",
)
@click.option("--out", type=FOLDER, required=True, help="The folder for the study's tables.")
def rate(file: Path, model: tuple[str, ...], out: Path, **options: Any) -> None:
    """Have a model rate each row of a table from 0 to 100.

    Every reply is stored as it arrives, so the same command resumes a run and pays for nothing
    twice. With several raters or repeats, the analyses and report.html follow.
    """
    shared = {key: options.pop(key) for key in list(options) if key in ChatModel.model_fields}
    shared = {key: value for key, value in shared.items() if value is not None}
    models = [parse_options(ChatModel, {"name": name, **shared}) for name in dict.fromkeys(model)]

    from harmspectrum.pipeline.standalone_rating import rate_file

    summary, results = rate_file(file, models, out, **options)
    click.echo(summary)
    if results:
        _tell(results, out)


@main.command()
@click.argument("study")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--configfile", type=FILE, multiple=True, help="A config to lay over the default one."
)
def serve(study: str, port: int, host: str, configfile: tuple[Path, ...]) -> None:
    """Collect people's ratings of a study's prompts, in a web survey.

    Run it where you run snakemake. The next run analyses the answers as the study STUDY-people.
    """
    from harmspectrum.pipeline.serving import serve_study

    serve_study(study, configfile, host=host, port=port)
