"""The built package in an empty environment, far from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from synthetic import study

BUNDLED = ["Snakefile", "environment.yml", "config", "profiles", "resources", "workflow"]
SOURCES = [*BUNDLED, "src", "pyproject.toml", "README.md", "LICENSE", ".gitignore"]
INSTALL = ["pip", "install", "--python", ".venv/bin/python"]


def sh(*command, cwd, fails=False, **more):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")} | more
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def place(root, tmp_path_factory):
    """Holds a git repository, the wheel that is built from it, and an environment with that."""
    if not os.environ.get("CI"):
        pytest.skip("installs every dependency afresh; set CI=true to run it")
    place = tmp_path_factory.mktemp("an ïnstall ")
    (source := place / "source").mkdir()
    for name in SOURCES:
        (shutil.copytree if (root / name).is_dir() else shutil.copy)(root / name, source / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in ("init", "add .", "commit -m first"):
        sh(*git, *step.split(), cwd=source)
    uv("build", "--out-dir", "dist", "source", cwd=place)
    uv("venv", "--python", sys.executable, cwd=place)
    shutil.copy(root / "requirements.txt", place)
    uv(*INSTALL, "-c", "requirements.txt", *place.glob("dist/*.whl"), cwd=place)
    return place


def uv(*arguments, cwd):
    sh(sys.executable, "-m", "uv", *arguments, cwd=cwd)


def harmspectrum(place, *arguments, **options):
    return sh(place / ".venv" / "bin" / "harmspectrum", *arguments, **options)


def test_the_wheel_holds_the_whole_workflow(place):
    (wheel,) = place.glob("dist/*.whl")
    held = {
        name.removeprefix("harmspectrum/bundled/") for name in zipfile.ZipFile(wheel).namelist()
    }
    assert set(sh("git", "ls-files", *BUNDLED, cwd=place / "source").splitlines()) <= held


def test_a_new_project_runs_and_can_be_moved(place, tmp_path, model_mirror):
    assert "harmspectrum init" in harmspectrum(place, "run", cwd=tmp_path, fails=True)
    harmspectrum(place, "init", "mön project", cwd=tmp_path)
    project = tmp_path / "mön project"
    config = project / "config" / "config.yaml"
    own = (project / "config" / "examples" / "own_seeds.yaml").read_text().splitlines()
    config.write_text("\n".join(line for line in own if "enabled" not in line))
    assert "exists already" in harmspectrum(place, "init", project, cwd=tmp_path, fails=True)
    harmspectrum(place, "run", "curate", cwd=project, HARMSPECTRUM_MIRROR=model_mirror)
    assert len(pd.read_parquet(project / "results/workplace/build/curated.parquet")) == 22

    config.write_text("studies: {mine: {source: build}}")
    seeds = "results/mine/build/seeds.parquet"
    elsewhere = harmspectrum(place, "run", seeds, "--directory", "out", cwd=project)
    assert "Tables:  out/results/mine/build/" in elsewhere
    config.write_text("\n".join(line for line in own if "enabled" not in line))

    (tmp_path / "deeper").mkdir()
    moved = project.rename(tmp_path / "deeper" / "down")
    assert "Nothing to be done" in harmspectrum(place, "run", "curate", cwd=moved)


def test_an_install_from_git_analyses_a_table(place, tmp_path):
    address = f"git+{(place / 'source').as_uri()}"
    uv(*INSTALL, "--no-deps", "--reinstall", address, cwd=place)
    toy = study()
    toy.ratings.to_csv(tmp_path / "évaluations 1.csv")
    options = "--rater rater_id --item item_id --rating rating --scale 0 1 --kind simulated"
    harmspectrum(
        place, "analyze", "évaluations 1.csv", *options.split(), "--out", "é 1", cwd=tmp_path
    )
    assert len(pd.read_parquet(tmp_path / "é 1" / "ratings.parquet")) == len(toy.ratings)
    assert "Krippendorff" in (tmp_path / "é 1" / "report.html").read_text()
    harmspectrum(place, "init", ".", cwd=tmp_path)
    assert "expand_seeds" in harmspectrum(place, "run", "expand", "--dry-run", cwd=tmp_path)
