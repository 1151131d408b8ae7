"""`harmspectrum risk`: a table of scores becomes a folder of risk profiles."""

from pathlib import Path

from harmspectrum.analyses.risk.scores import Settings
from harmspectrum.analyses.risk.study import profile_risk
from harmspectrum.config.risk import RiskAnalysis, ScoreTable
from harmspectrum.datasets.user.risk_scores import Layout, read_scores
from harmspectrum.pipeline.standalone.destination import Destination
from harmspectrum.pipeline.standalone.folder import Folder
from harmspectrum.report.results import Results
from harmspectrum.tables.catalogue.risk import FIGURES, RESULTS
from harmspectrum.tables.layout import paths


def profile(
    table: ScoreTable, analysis: RiskAnalysis, out: Path, *, seed: int, simulated: bool
) -> Results:
    layout = table.model_dump(mode="json", exclude={"file"})
    settings = {**analysis.model_dump(), "seed": seed}
    destination = Destination(
        out, "risk", paths(["risk_judgements", *RESULTS], FIGURES), [table.file]
    )
    destination.check_free()
    judgements = read_scores(table.file, Layout(**layout))
    with destination.filling() as staging:
        folder = Folder(staging, out.resolve().name, __file__)
        folder.write(
            {"risk_judgements": judgements}, {"file": table.file}, layout, simulated=simulated
        )
        tables = profile_risk(judgements, Settings(**settings))
        folder.write(tables, folder.paths("risk_judgements"), settings)
        return folder.finish(FIGURES)
