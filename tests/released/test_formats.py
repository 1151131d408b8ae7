"""What the first release stored opens whole: tables, manifests, replies and survey answers."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from released.freeze import COMMANDS

from harmspectrum.home import HOME
from harmspectrum.tables import parquet

FROZEN = Path(__file__).parent / "samples" / "project"
# A table from each stage that asks a model, and those that come from the survey's database.
FROM_STORES = [
    "written/build/variants",
    "written/build/annotations",
    "written/ratings",
    "own/benchmark/model_predictions",
    "personas/demographic/domain_labels",
    "personas/demographic/top_ups",
    "personas/ratings",
    "tails/risk/risk_answers",
    "tails/risk/risk_judgements",
    "moderated/moderation/moderator_labels",
    "written-people/raters",
    "written-people/ratings",
    "written-people/survey/raw_ratings",
    "written-people/survey/quality",
    "written-people/survey/subscales",
]


def assert_holds(path, frozen):
    """Assert that a table has every value of the frozen one. It may have further columns."""
    expected = pq.read_table(frozen).to_pandas()
    pd.testing.assert_frame_equal(parquet.read(path)[expected.columns], expected, obj=str(path))


def test_every_table_opens_whole():
    paths = sorted(FROZEN.glob("results/**/*.parquet"))
    assert len({path.stem for path in paths}) == 80
    for path in paths:
        assert_holds(path, path)


def test_show_and_trace_read_the_tables(project, command):
    assert "120 rows" in command("show results/own/ratings.parquet")
    assert "What are the rules about locks?" in command("trace own locks")


@pytest.mark.parametrize("folder", COMMANDS)
def test_a_manifest_opens_and_still_describes_its_folder(folder, project, command):
    recorded = json.loads((project / folder / "manifest.json").read_text())["files"]
    assert str(len(recorded)) in command(f"compare {folder}/manifest.json {folder}")


def test_the_workflows_manifest_opens(project, command):
    recorded = json.loads((project / "results" / "manifest.json").read_text())["files"]
    assert str(len(recorded)) in command("compare results/manifest.json results/manifest.json")


@pytest.mark.parametrize("folder", COMMANDS)
def test_a_command_can_be_run_again_into_its_folder(folder, project, command):
    command(f"{COMMANDS[folder].format(url='http://127.0.0.1:9/v1')} --out {folder}")
    main = "profiles.parquet" if folder == "profiled" else "ratings.parquet"
    assert len(parquet.read(project / folder / main)) == len(pq.read_table(FROZEN / folder / main))
    if folder == "rated":
        assert_holds(project / folder / main, FROZEN / folder / main)


def test_the_stores_rebuild_the_tables_with_no_call(project, embedder_files):
    """The config allows no call, so a reply whose key has changed fails the run."""
    (project / "results").rename(project / "as it was")
    wanted = [f"results/{name}.parquet" for name in FROM_STORES]
    options = ["-s", HOME / "Snakefile", "--cores", "2", "--configfile", "study.yaml"]
    run = subprocess.run(
        [sys.executable, "-m", "snakemake", *wanted, *options], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    for path in wanted:
        assert_holds(project / path, FROZEN / path)
