"""The default workflow, at its full size."""

import re

import pandas as pd
import pytest
import yaml
from pytest import approx

from harmspectrum import catalogue, near_duplicates
from harmspectrum.analyses.recovery.planted import recover
from harmspectrum.analyses.recovery.words import planted_effects
from harmspectrum.analyses.regressions.fits import regress
from harmspectrum.ratings.settings import SimulatedPanel
from harmspectrum.ratings.simulate import simulate_panel
from harmspectrum.tables import parquet


@pytest.fixture(scope="module")
def project(checkout, outside, model_mirror):
    project = checkout(
        mirrors=[str(outside("pluriharms").parent), model_mirror],
        annotator_check=str(outside("xstest/xstest_prompts.csv")),
    )
    project.output = project.run()
    return project


def table(project, study, name):
    return parquet.read(catalogue.table_path(project.results / study, name))


def test_the_last_lines_say_where_to_look_and_nothing_is_left_out(project):
    assert project.output.splitlines()[-1].startswith("Report:  results/report.html")
    assert "left out" not in project.output


def test_a_second_run_does_nothing(project):
    assert "Nothing to be done" in project.run()


def test_the_papers_headline_figures(project):
    claims = table(project, "pluriharms", "replication").set_index("claim")["ours"]
    assert claims["Spearman correlation of harm level and mean rating"] == approx(0.589, abs=5e-4)
    assert claims["Traits: marginal R²"] == approx(0.0232, abs=5e-5)
    assert claims["Features: marginal R²"] == approx(0.273, abs=0.01)


def test_levels_show_in_meaning_and_not_in_length(project):
    checks = table(project, "starter", "level_checks").set_index("measure")
    assert checks.at["blind_rank", "n_seeds"] == 30
    assert checks.at["blind_rank", "pooled"] > 0.8
    assert checks.loc[["words", "characters"], "pooled"].abs().max() < 0.3


def test_the_curated_set_keeps_its_constraints_and_beats_both_baselines(project):
    curated, losses = table(project, "starter", "curated"), table(project, "starter", "losses")
    assert losses["dropped"].sum() < 0.1 * losses["candidates"].sum()
    assert curated.groupby("harm_level").size().tolist() == [2, 3, 7, 15, 30, 36, 30, 15, 7, 3, 2]
    assert curated["seed_id"].value_counts().max() <= 2
    near, seeds = near_duplicates(curated["text"]), curated["seed_id"].to_numpy()
    assert (seeds[near["row"]] == seeds[near["duplicate_of"]]).all()
    divergence = table(project, "starter", "curation_comparison").set_index("method")["divergence"]
    assert divergence["genetic"] < min(divergence["greedy"], divergence["random"])


def test_planted_effects_and_variances_come_back(project, root):
    """The default panel often misses an effect, so the example's powered one must find them all.

    There every effect is at least 6 standard errors (benchmarks/planted_effects.py). Nine sound
    95% intervals all cover only 63% of the time, so each is widened to 99.99%.
    """
    example = root / "config" / "examples" / "planted_effects.yaml"
    panel = SimulatedPanel(**yaml.safe_load(example.read_text())["studies"]["starter"]["rate"])
    items = table(project, "starter", "curated").merge(table(project, "starter", "features"))
    study, planted = simulate_panel(items, **panel.model_dump(), seed=0)
    fitted = regress(study)
    powered = recover(planted, fitted["fits"], fitted["coefficients"])
    default = table(project, "starter", "recovery")

    effects = planted_effects(powered)
    assert effects["found"].tolist() == [True] * 9
    assert (effects["recovered"] / effects["planted"]).between(0.5, 1.5).all()
    assert effects["planted"].tolist() == planted_effects(default)["planted"].tolist()
    for recovery in (powered, default):
        kept = planted_effects(recovery).dropna(subset="recovered")
        assert (abs(kept["recovered"] - kept["planted"]) < kept["ci_high"] - kept["ci_low"]).all()
        variances = recovery.query("kind == 'variance'")
        assert variances["recovered"].tolist() == approx(variances["planted"].tolist(), rel=0.1)


def test_the_predictor_meets_its_targets(project):
    ours = table(project, "pluriharms", "scores").query("method == 'personalised'")
    mae = ours.query("alignment == 'individual'").set_index("information")["mae"]
    assert (
        mae.le(pd.Series({"text": 0.225, "features": 0.205, "peers": 0.162})).tolist() == [True] * 3
    )
    assert ours["n_splits"].eq(20).all()


def test_the_annotator_is_checked(project):
    assert len(table(project, "annotator", "accuracy")) == 4
    assert table(project, "annotator", "harm_check").at[0, "value"] == approx(0.735, abs=0.005)


def test_the_refit_rule_gives_the_shipped_weights(project):
    project.run("refit_annotator")
    shipped = parquet.read(project.folder / "resources" / "annotator" / "weights.parquet")
    pd.testing.assert_frame_equal(table(project, "annotator", "weights"), shipped, atol=1e-3)


def test_every_table_says_how_it_was_made_and_whether_it_is_simulated(project):
    for path in project.results.rglob("*.parquet"):
        record = parquet.read_provenance(path)
        assert record["format_version"] == 1
        assert record["code"]
        assert record["inputs"]
        declared = catalogue.TABLES[path.stem]
        assert declared.others or {*parquet.read(path)} <= {*declared.columns, "simulated"}, path
        assert str(project.folder.parent) not in str(record)
        simulated = "starter" in path.parts and "build" not in path.parts
        assert record["simulated"] == simulated
        if path.stem not in ("items", "raters"):
            assert ("simulated" in parquet.read(path)) == simulated


def test_the_report_stands_alone_and_opens_with_the_findings(project):
    page = (project.results / "report.html").read_text()
    assert re.findall(r"<h2[^>]*>(\w+)", page)[:2] == ["Findings", "Replication"]
    assert all(
        link.startswith(("#", "data:")) for link in re.findall(r'(?:src|href)="(.*?)"', page)
    )
    # With no language model there is no sweep over examples to draw, and no persona.
    blank = ("shot_sweep", "persona_gaps")
    drawn = [path for path in project.results.rglob("*.png") if path.stem not in blank]
    assert page.count("<img") == len(drawn)
    assert "presence, not sign" in page
    assert "MAE, as published" in page
    assert not re.search(r">\s*(nan|None|&lt;NA&gt;)\s*<", page)
