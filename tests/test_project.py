"""`harmspectrum init`, and what `harmspectrum run` checks before it starts Snakemake."""

from pathlib import Path

import pytest

from harmspectrum.errors import InputError
from harmspectrum.pipeline import project


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)
    project.create(Path())
    Path("mine.yaml").write_text("seed: 1")
    Path("bad.yaml").write_text("studies:\n  a: 1\n b: 2")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("analyse", "no target 'analyse'. Did you mean 'analyze'"),
        ("--configfile nope.yaml", "no config file nope.yaml"),
        ("--configfile mine.yaml curate", "Put the target first"),
        ("--config max_calls=5 curate", "Put the target first"),
        ("--config max_calls", "key=value"),
        ("--configfile bad.yaml", r"(?s)bad.yaml is not valid YAML.*line 3"),
    ],
)
def test_a_slip_is_named(options, message):
    with pytest.raises(InputError, match=message):
        project.snakemake_command(options.split())


def test_options_reach_snakemake_and_a_cluster_is_not_held_to_this_machines_cores():
    options = ["curate", "results/a/items.parquet", "--configfile", "mine.yaml", "-C", "seed=2"]
    assert project.snakemake_command(options)[-8:] == ["--cores", "all", *options]
    assert "--cores" not in project.snakemake_command(["--profile", "profiles/slurm"])
