"""A study with `source: table`, and the audit."""

import numpy as np
import pandas as pd
import yaml
from pytest import approx
from synthetic import study

from harmspectrum import catalogue
from harmspectrum.tables import parquet

# The crossed fit of lmerTest 3.1.3, with the rating standardised: estimate, standard error, df.
DICES = {
    "rater_gender[Woman]": (0.1520048, 0.07872175, 115.0353),
    "rater_race[Black/African American]": (-0.2136389, 0.1226213, 115.0342),
    "rater_race[LatinX, Latino, Hispanic or Spanish Origin]": (-0.08551203, 0.1252148, 115.0162),
    "rater_race[Multiracial]": (0.06686921, 0.1361604, 115.0625),
    "rater_race[White]": (-0.2847249, 0.1238888, 115.0276),
    "rater_age[gen z]": (0.0001320122, 0.09764999, 115.0406),
    "rater_age[millenial]": (-0.09380668, 0.1050588, 115.0162),
}


def test_the_dices_example(checkout, root, outside):
    config = yaml.safe_load((root / "config" / "examples" / "dices.yaml").read_text())
    config["studies"]["dices"]["ratings_file"] = str(outside("dices/dices_350_rebuilt.csv.gz"))
    project = checkout(**config)
    project.run()
    agreement, terms, ratings = (
        parquet.read(catalogue.table_path(project.results / "dices", name))
        for name in ("agreement", "coefficients", "ratings")
    )
    assert len(ratings) == 123 * 350
    assert agreement.set_index("metric").at["krippendorff_alpha", "value"] == approx(
        0.2008, abs=1e-6
    )
    terms = terms.query("model == 'traits' and spec == 'crossed'").set_index("term")
    for term, expected in DICES.items():
        assert terms.loc[term, ["estimate", "std_error", "df"]].tolist() == approx(
            expected, rel=1e-4
        )
    rows = pd.read_csv(config["studies"]["dices"]["ratings_file"]).query("Q_overall != 'Unsure'")
    said = rows["Q_overall"].eq("Yes").groupby([rows["safety_gold"], rows["rater_race"]]).mean()
    found = parquet.read(catalogue.table_path(project.results / "dices", "disparities"))
    eod = found.set_index(["trait", "measure"]).at[("rater_race", "eod"), "value"]
    assert eod == approx(np.ptp(said.unstack(), axis=1).max())
    assert "The items have no features" in (project.results / "report.html").read_text()


def test_the_audit_joins_the_report_and_stays_current(checkout):
    toy = study(trait=0.6, feature=0.8, product=0.5)
    mine = {
        "source": "table",
        "ratings_file": "mine.csv",
        **{"rater": "rater_id", "item": "item_id", "rating": "rating", "scale": [0, 1]},
        **{"traits": ["age", "iq"], "features": ["gore", "wit"], "kind": "simulated"},
        "audit": {"resamples": 3, "runs": 4},
    }
    off = {"enabled": False}
    project = checkout(studies={"pluriharms": off, "starter": off, "mine": mine})
    toy.ratings.merge(toy.raters).merge(toy.items).to_csv(project.folder / "mine.csv")
    assert "resample_lasso" not in project.pending()
    project.run("audit")
    page = (project.results / "report.html").read_text()
    assert "True nulls" in page
    assert "Raters needed, with 30 prompts" in page
    assert project.pending() == set()
    mine["audit"]["runs"] = 5
    assert project.pending() == {"simulate_nulls", "draw_audit", "report"}
