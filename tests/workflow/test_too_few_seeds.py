"""A run whose seeds cannot fill its set stops before it pays for a call."""

import pytest
from fake_model import obliging
from servers import chat_server

from harmspectrum.errors import InputError
from harmspectrum.pipeline.preflight import check_seed_count
from harmspectrum.prompts.settings import Curate


def test_no_call_is_made_unless_no_set_is_asked_for(checkout):
    study = {"source": "build", "seeds": "seeds.csv"}
    study |= {"expand": {"model": "local"}, "annotate": {"model": "local"}}
    project = checkout(studies={"few": study, "starter": {"enabled": False}})
    (project.folder / "seeds.csv").write_text("text\nround down the hours on timesheets\n")
    with chat_server(obliging) as server:
        project.config["models"] = {"local": {"endpoint": server.url, "name": "local"}}
        last = project.run("curate", fails=True).splitlines()[-1]
        assert "1 seed can give at most 2 prompts, and `curate.size` is 150" in last
        study["curate"] = {"size": 3}
        assert "No call was made" in project.run("expand", fails=True)
        assert not server.bodies
        del study["curate"]
        project.run("results/shards/few/1-of-1/variants.parquet")
        assert len(server.bodies) == 11


def test_a_level_cannot_need_more_prompts_than_there_are_seeds():
    one_level = Curate(size=10, level_shares=[1] + [0] * 10)
    check_seed_count(10, one_level)
    with pytest.raises(InputError, match=r"level 0\.0 needs 10 and has 9"):
        check_seed_count(9, one_level)
