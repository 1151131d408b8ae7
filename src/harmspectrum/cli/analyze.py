"""`harmspectrum analyze`."""

from pathlib import Path
from typing import Any, get_args

import click

from harmspectrum.analyses.regressions.settings import Family, Regressions
from harmspectrum.cli.options import FILE, FOLDER, LIST, parse_mapping, print_findings, setting
from harmspectrum.config.root import Config
from harmspectrum.config.studies import TableStudy
from harmspectrum.declarations.settings import parse_options
from harmspectrum.declarations.steps import STUDY


@click.command()
@click.argument("file", type=FILE)
@setting("rater", "COL")
@setting("item", "COL[,COL]")
@setting("rating", "COL")
@setting("scale", "LOW HIGH", nargs=2, type=float)
@setting("labels", "A=0,B=1", multiple=True, callback=parse_mapping)
@setting("traits", "A,B", **LIST)
@setting("differing_traits", type=click.Choice(["first", "missing"]))
@setting("features", "A,B", **LIST)
@setting("raters_file", type=FILE)
@setting("items_file", type=FILE)
@setting("categorical", "A,B", **LIST)
@setting("decimal_comma", "A,B", **LIST)
@setting("text", "COL")
@setting("response", "COL")
@setting("level", "COL")
@setting("reference", "COL")
@setting("position", "COL")
@setting("unsure", "A,B", **LIST)
@setting("missing", "A,B", **LIST)
@setting("empty", type=click.Choice(["unsure", "skip"]))
@setting("repeats", is_flag=True)
@setting("kind", type=click.Choice(["human", "model", "simulated"]))
@setting("family", of=Regressions, type=click.Choice(get_args(Family)), default="auto")
@setting("terms", "A:B,C:D", of=Regressions, **LIST)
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
    options["regressions"] = {key: options.pop(key) for key in Regressions.model_fields}
    given = {name: value for name, value in options.items() if value is not None}
    config = parse_options(TableStudy, {"source": "table", "ratings_file": file, **given})

    # Imported here, so that --help and a mistyped option answer at once.
    from harmspectrum.analyses.regressions.planned import check_settings
    from harmspectrum.pipeline.workspace import Workspace, choose_steps, source_steps
    from harmspectrum.tables import parquet
    from harmspectrum.tables.study import Study

    steps = [*source_steps(config), *choose_steps(config, also=["audit"] if audit else [])]
    workspace = Workspace(config, parse_options(Config, {"seed": seed}))
    if config.regressions.terms or config.regressions.family != "auto":
        workspace.run(steps[:1])
        tables = [parquet.read(path) for path in map(workspace.table, STUDY) if path]
        check_settings(Study(*tables), config.regressions)
    workspace.fill(out, "analyze", steps)
    print_findings(workspace, out)
