"""`--out` replaces only what the same command wrote, and only once the new results are whole."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from released.conftest import PROJECT
from released.freeze import COMMANDS

from harmspectrum.cli.main import main
from harmspectrum.errors import InputError
from harmspectrum.pipeline.destination import STAGING, Destination

ANALYZE, RISK = COMMANDS["analyzed"], COMMANDS["profiled"]
RATE = COMMANDS["rated"].format(url="http://127.0.0.1:9/v1") + " --replies rated/replies"
TABLE, FIGURE = Path("ratings.parquet"), Path("figures/rating_distribution.png")


@pytest.fixture(autouse=True)
def in_a_released_project(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(PROJECT, tmp_path / "project"))


def run(command, out, code=0):
    result = CliRunner().invoke(main, [*command.split(), "--out", out], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def contents(folder):
    files = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {str(p.relative_to(folder)): p.read_bytes() for p in files if STAGING not in p.parts}


def put(path, text="mine"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def fill(text, names=(TABLE, FIGURE, "report.html")):
    """Stand in for a command, with files that hold this text."""
    with Destination(Path("out"), "rate", [TABLE, FIGURE]).filling() as staging:
        for name in names:
            put(staging / name, text)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (ANALYZE, "report.html"),
        (ANALYZE, "manifest.json"),
        (ANALYZE, "figures/trait_effects.png"),
        (ANALYZE, "analysis"),
        (RISK, "figures/risk_profiles.png"),
        (RISK, "profiles.parquet"),
        (RATE, "items.parquet"),
    ],
)
def test_a_taken_name_is_refused_before_the_input_is_analysed(command, name):
    put(f"out/{name}")
    put("ratings.csv", "not a table")
    assert f"{name!r} would be overwritten" in run(command, "out", code=1)
    assert [path.name for path in Path("out").iterdir()] == [name.split("/")[0]]
    assert contents("out") == {name: b"mine"}


@pytest.mark.parametrize(
    ("command", "out"),
    [
        (ANALYZE, "results/written"),
        (ANALYZE, "results/own"),
        (RATE, "results/written"),
        (RISK, "results/tails"),
        (RISK, "results"),
        (RISK, "analyzed"),
        (ANALYZE, "rated"),
    ],
)
def test_what_the_workflow_or_another_command_wrote_is_left_alone(command, out):
    before = contents(out)
    assert "Nothing was changed" in run(command, out, code=1)
    assert contents(out) == before


def test_a_rerun_keeps_every_other_file_and_drops_its_own_stale_ones():
    mine = ["notes.txt", "figures/risk_profiles.png", "figures/mine.png", "build/seeds.parquet"]
    for name in mine:
        put(f"rated/{name}")
    run(RATE, "rated")
    run(RATE, "rated")
    assert [contents("rated")[name] for name in mine] == [b"mine"] * 4
    assert not set(mine) & set(json.loads(Path("rated/manifest.json").read_text())["files"])

    fill("first")
    fill("second", [TABLE])
    assert contents("out").keys() == {"ratings.parquet", "manifest.json"}


def test_a_figure_of_the_users_that_the_first_release_listed_is_kept():
    manifest = json.loads(Path("analyzed/manifest.json").read_text())
    shutil.copy(Path("analyzed", FIGURE), "analyzed/figures/mine.png")
    manifest["files"]["figures/mine.png"] = manifest["files"][str(FIGURE)]
    put("analyzed/manifest.json", json.dumps(manifest))
    with Destination(Path("analyzed"), "analyze", [TABLE]).filling() as staging:
        put(staging / TABLE)
    assert contents("analyzed").keys() == {"figures/mine.png", "manifest.json", str(TABLE)}


def test_an_edited_result_is_the_users():
    fill("first")
    put("out/report.html", "with my notes")
    with pytest.raises(InputError, match=r"'report\.html' would be overwritten"):
        fill("second")


def test_a_note_added_to_the_first_releases_report_is_the_users():
    put("analyzed/report.html", Path("analyzed/report.html").read_text() + "<p>My note</p>")
    assert "'report.html' would be overwritten" in run(ANALYZE, "analyzed", code=1)


def test_a_run_that_writes_no_report_leaves_the_users_alone():
    put("rated/report.html")
    run(RATE, "rated")
    assert contents("rated")["report.html"] == b"mine"


def test_a_manifest_cannot_name_a_file_outside_the_results():
    fill("first")
    put("notes.txt", "first")
    manifest = json.loads(Path("out/manifest.json").read_text())
    manifest["files"]["../notes.txt"] = manifest["files"][str(TABLE)]
    put("out/manifest.json", json.dumps(manifest))
    fill("second")
    assert Path("notes.txt").read_text() == "first"


def test_an_input_is_never_replaced():
    again = "analyze analyzed/ratings.parquet --rater rater_id --item item_id --rating rating"
    assert "would be overwritten" in run(f"{again} --scale 0 1", "analyzed", code=1)


def test_a_second_run_is_refused_and_a_killed_one_leaves_the_earlier_results():
    before = contents("rated")
    script = (
        "import sys, time; from pathlib import Path\n"
        f"from {Destination.__module__} import Destination\n"
        "with Destination(Path('rated'), 'rate', []).filling() as staging:\n"
        "    (staging / 'ratings.parquet').write_text('half')\n"
        "    print('at work', flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as first:
        try:
            assert first.stdout.readline() == b"at work\n"
            assert "Another run is writing to rated" in run(RATE, "rated", code=1)
        finally:
            os.kill(first.pid, signal.SIGKILL)
    assert contents("rated") == before
    assert "New calls: 0" in run(RATE, "rated")
    assert not Path("rated", STAGING).exists()


@pytest.mark.parametrize("moves", range(4))
def test_a_run_that_stops_while_its_files_move_is_completed_by_the_next(moves, monkeypatch):
    fill("first")
    left, move = iter(range(moves)), shutil.move

    def failing(source, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        move(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "move", failing)
        fill("second")
    with pytest.raises(InputError), Destination(Path("out"), "rate", [TABLE, FIGURE]).filling():
        raise InputError("The third run fails.")
    assert {text for name, text in contents("out").items() if name != "manifest.json"} == {
        b"second"
    }
