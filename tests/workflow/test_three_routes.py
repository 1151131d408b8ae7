"""Python, the commands and the workflow give the same tables, byte for byte."""

import pandas as pd
import pytest
from click.testing import CliRunner
from synthetic import study

import harmspectrum as hs
from harmspectrum.cli.main import main

RATINGS = {"rater": "rater_id", "item": "item_id", "rating": "rating", "scale": [0, 1]}
RATINGS |= {"traits": ["age", "iq"], "features": ["gore", "wit"], "position": "position"}
SCORES = {"model": "rater_id", "item": "item_id", "score": "rating", "scale": [0, 1]}
METHOD = {"level": 0.8, "resamples": 200}


@pytest.fixture(scope="module")
def project(checkout):
    off = {"enabled": False}
    rated = {"source": "table", "ratings_file": "mine.csv", **RATINGS}
    risky = {"source": "risk", "table": {"file": "mine.csv", **SCORES}, "analysis": METHOD}
    studies = {"pluriharms": off, "starter": off, "analyze": rated, "risk": risky}
    project = checkout(seed=3, studies=studies)
    toy = study(raters=16, items=14, trait=0.6, feature=0.8, product=0.5)
    project.frame = toy.ratings.merge(toy.raters).merge(toy.items)
    project.frame.to_csv(project.folder / "mine.csv", index=False)
    project.run()
    return project


def as_flags(options):
    for key, value in options.items():
        yield f"--{key}"
        values = list(map(str, value)) if isinstance(value, list) else [str(value)]
        yield from values if key == "scale" else [",".join(values)]


def files(folder):
    found = [*folder.rglob("*.parquet"), *folder.rglob("*.png")]
    return {path.relative_to(folder): path.read_bytes() for path in found}


@pytest.mark.parametrize(("name", "options"), [("analyze", RATINGS), ("risk", SCORES | METHOD)])
def test_every_route_gives_the_same(name, options, project, tmp_path):
    file, by_workflow, call = project.folder / "mine.csv", project.results / name, getattr(hs, name)
    line = [name, str(file), *as_flags(options), "--seed", "3", "--out", str(tmp_path / "out")]
    printed = CliRunner().invoke(main, line, catch_exceptions=False).output
    assert files(tmp_path / "out") == files(by_workflow)

    stored = {path.stem: pd.read_parquet(path) for path in by_workflow.rglob("*.parquet")}
    of_folder = {key: options[key] for key in METHOD if key in options}
    for source, given in [(file, options), (project.frame, options), (by_workflow, of_folder)]:
        results = call(source, **given, seed=3)
        assert results.keys() == stored.keys() and len(stored) > 10
        for table, expected in stored.items():
            pd.testing.assert_frame_equal(results[table], expected, check_exact=True, obj=table)
        assert " ".join(results.findings) in " ".join(printed.split())
    assert files(results.save(tmp_path / "out")) == files(by_workflow)
