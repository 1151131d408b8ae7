import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from harmspectrum.cli.main import main

PROJECT = Path(__file__).parent / "samples" / "project"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Work in a copy of the project that the first release wrote."""
    monkeypatch.chdir(shutil.copytree(PROJECT, tmp_path / "project"))
    return Path.cwd()


@pytest.fixture
def command():
    def run(line):
        result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run
