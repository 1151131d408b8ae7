"""All that the first release offered is still there. Later versions may only add to it."""

import json
from importlib import import_module
from pathlib import Path

import pytest
from released import surface

import harmspectrum

RELEASED = json.loads((Path(__file__).parent / "samples" / "surface.json").read_text())


@pytest.mark.parametrize(
    "part", ["commands", "config_keys", "table_columns", "functions", "attributes"]
)
def test_nothing_was_taken_away(part):
    assert set(RELEASED[part]) - set(getattr(surface, part)()) == set()


@pytest.mark.parametrize("part", ["rules", "routes"])
def test_no_name_was_taken_away(part, tmp_path):
    assert set(RELEASED[part]) - set(getattr(surface, part)(tmp_path)) == set()


def test_no_released_command_or_function_requires_more():
    commands = {line.split()[0] for line in RELEASED["commands"]}
    functions = {line.split("(")[0] for line in RELEASED["functions"]}
    now = set(surface.required(commands, functions))
    assert now - set(RELEASED["required"]) == set()


@pytest.mark.parametrize("path", RELEASED["import_paths"])
def test_a_public_name_is_still_at_its_path(path):
    module, _, name = path.rpartition(".")
    assert getattr(import_module(module), name) is getattr(harmspectrum, name)
