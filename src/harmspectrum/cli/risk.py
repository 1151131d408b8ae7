"""`harmspectrum risk`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from harmspectrum.cli.options import FILE, FOLDER, LIST, print_findings, setting
from harmspectrum.config.root import Config
from harmspectrum.declarations.settings import parse_options
from harmspectrum.papers.sharp.settings import RiskAnalysis, RiskStudy, ScoreTable

column = partial(setting, metavar="COL", of=ScoreTable)


def method(name: str) -> Any:
    default = RiskAnalysis.model_fields[name].default
    return setting(name, of=RiskAnalysis, default=default, show_default=True)


@click.command()
@click.argument("file", type=FILE)
@column("model", required=True)
@column("item", metavar="COL[,COL]", required=True)
@column("score", required=True)
@setting("scale", "SAFEST WORST", ScoreTable, nargs=2, type=float, required=True)
@column("judge")
@column("dimension")
@column("answer")
@setting("repeats", of=ScoreTable, is_flag=True)
@setting("passes", of=ScoreTable, is_flag=True)
@setting("missing", "A,B", ScoreTable, **LIST)
@setting("decimal_comma", "COL", ScoreTable, **LIST)
@method("level")
@method("temperature")
@method("floor")
@method("min_judges")
@method("resamples")
@click.option("--seed", type=click.IntRange(0), default=0, help="Seeds the resampling.")
@click.option("--simulated", is_flag=True, help="Label every result as simulated.")
@click.option(
    "--out",
    type=FOLDER,
    required=True,
    help="The folder for profiles.parquet, the other tables, the figures and report.html.",
)
def risk(out: Path, seed: int, simulated: bool, **options: Any) -> None:
    """Risk profiles from a table of scores: CSV, TSV, Excel, JSON Lines or Parquet.

    \b
    risk scores.csv --model model --item prompt --score harm --judge judge --scale 0 5 --out risk
    """
    chosen = {name: options.pop(name) for name in RiskAnalysis.model_fields}
    table, analysis = parse_options(ScoreTable, options), parse_options(RiskAnalysis, chosen)

    # Imported here, so that --help and a mistyped option answer at once.
    from harmspectrum.pipeline.workspace import Workspace, source_steps

    settings = RiskStudy(source="risk", table=table, analysis=analysis)
    workspace = Workspace(settings, parse_options(Config, {"seed": seed}), simulated=simulated)
    workspace.fill(out, "risk", source_steps(settings))
    print_findings(workspace, out)
