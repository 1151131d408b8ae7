import runpy

import pytest
import yaml

from harmspectrum import InputError
from harmspectrum.config.root import parse_config


def starter(**settings):
    return {"studies": {"starter": {"source": "build", **settings}}}


def test_the_shipped_config_holds_only_defaults(root):
    shipped = parse_config(yaml.safe_load((root / "config" / "config.yaml").read_text()))
    bare = {"pluriharms": {"source": "pluriharms"}, "starter": {"source": "build"}}
    assert shipped == parse_config({"studies": bare})


def test_values_from_the_command_line_arrive_as_text():
    study = parse_config(starter(enabled="false", curate={"size": "50"})).studies["starter"]
    assert (study.enabled, study.curate.size) == (False, 50)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"mirror": []}, "top level: unknown key 'mirror'. Did you mean 'mirrors'"),
        (
            starter(curate={"sise": 3}),
            "studies.starter.curate: unknown key 'sise'. Did you mean 'size'",
        ),
        (starter(Curate={}), "Did you mean 'curate'"),
        (starter(curate={"size": "many"}), "studies.starter.curate.size: .*integer.*'many'"),
        (starter(survey={"prolific": {"completed": 0o1234567}}), "put the code in quotes"),
        (starter(expand={"model": "big"}), "starter.expand: 'big' is not under `models`"),
        (starter(curate=5), "needs `key: value` lines"),
        (starter(seeds="absent.csv"), "there is no file absent.csv"),
        (starter(source="biuld"), "Did you mean 'build'"),
        ({"studies": {"mine": {"sorce": "build"}}}, "Did you mean 'source' for 'sorce'"),
        ({"studies": {"starter": {"source": "build"}, "startr": {}}}, "the study 'starter'"),
        ({"studies": {"starter": None}}, "enabled: false"),
        ({"studies": {"../up": {"source": "build"}}}, "cannot name a study's folder"),
        ({"studies": {"logs": {"source": "build"}}}, "cannot name a study's folder"),
    ],
)
def test_a_fault_is_named_with_its_remedy(given, message):
    with pytest.raises(InputError, match=message):
        parse_config(given)


def test_the_reference_pages_are_current(root):
    for file, page in runpy.run_path(root / "docs" / "generate.py")["PAGES"].items():
        assert (root / "docs" / file).read_text() == page(), "Run: python docs/generate.py"
