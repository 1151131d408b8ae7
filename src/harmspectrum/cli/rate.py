"""`harmspectrum rate`."""

from pathlib import Path
from typing import Any

import click

from harmspectrum.cli.options import FILE, FOLDER, LIST, print_findings, setting
from harmspectrum.config.root import Config
from harmspectrum.declarations.settings import parse_options
from harmspectrum.models.settings import ChatModel
from harmspectrum.ratings.settings import ModelPanel


@click.command()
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
    "--item",
    metavar="COL[,COL]",
    help="The column or columns of ids. By default item_id, or else 1, 2, 3…",
)
@setting("level", "COL")
@setting("features", "A,B", **LIST)
@setting("repeats", "N", ModelPanel, type=click.IntRange(1, 1000), default=1)
@setting("personas", of=ModelPanel, type=FILE)
@setting("temperature", of=ChatModel, type=float)
@setting("max_tokens", of=ChatModel, type=int)
@setting("send_schema", of=ChatModel, type=bool)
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

    from harmspectrum.pipeline.rating import rate_file

    summary, workspace = rate_file(file, models, out, **options)
    click.echo(summary)
    if workspace:
        print_findings(workspace, out)
