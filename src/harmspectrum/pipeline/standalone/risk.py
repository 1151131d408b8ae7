"""`harmspectrum risk`: a table of scores becomes a folder of risk profiles."""

from pathlib import Path

from harmspectrum.analyses.risk.scores import Settings
from harmspectrum.analyses.risk.study import profile_risk
from harmspectrum.config.risk import RiskAnalysis, ScoreTable
from harmspectrum.datasets.user.risk_scores import Layout, read_scores
from harmspectrum.pipeline.standalone.folder import Folder
from harmspectrum.report.results import Results
from harmspectrum.tables.catalogue.risk import FIGURES


def profile(
    table: ScoreTable, analysis: RiskAnalysis, out: Path, *, seed: int, simulated: bool
) -> Results:
    layout = table.model_dump(mode="json", exclude={"file"})
    settings = {**analysis.model_dump(), "seed": seed}
    folder = Folder(out, __file__)
    folder.check_free([table.file])
    judgements = read_scores(table.file, Layout(**layout))
    tables = profile_risk(judgements, Settings(**settings))
    # Only now, so that a faulty file leaves an earlier run's results as they were.
    folder.clear([table.file])
    folder.write({"risk_judgements": judgements}, {"file": table.file}, layout, simulated=simulated)
    folder.write(tables, folder.paths("risk_judgements"), settings)
    return folder.finish(FIGURES)
