"""The example with a language model at every stage, against a scripted server."""

import copy
import re
import shutil
from contextlib import chdir

import pytest
import yaml
from fake_model import obliging
from servers import Gauge, chat_server

from harmspectrum import catalogue
from harmspectrum.catalogue import PARTS
from harmspectrum.pipeline.calls.summary import summary
from harmspectrum.pipeline.spending import Chats
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import gather
from harmspectrum.tables import parquet


@pytest.fixture(scope="module")
def project(checkout, root, outside, model_mirror):
    config = yaml.safe_load((root / "config" / "examples" / "local_model.yaml").read_text())
    config["studies"]["pluriharms"]["benchmark"]["splits"] = 1
    project = checkout(**config, mirrors=[str(outside("pluriharms").parent), model_mirror])
    project.config["studies"]["written"]["shards"] = 2
    project.gauge = Gauge(obliging)
    with chat_server(project.gauge) as server:
        project.config["models"]["local"]["endpoint"] = server.url
        project.counted = project.run("calls")
        project.calls_to_count = len(server.bodies)
        project.config["max_calls"] = 200
        project.capped = project.run("rate", "personalise", "--keep-going", fails=True)
        project.calls_under_cap = len(server.bodies)
        project.config["max_calls"] = None
        # The limit on calls must hold even when the profile's limit on jobs is lifted.
        project.run("rate", "personalise", "--resources", "model_jobs=4")
        project.bodies = list(server.bodies)
        project.config["scored_annotator"] = "local"
        project.scored = project.run("score_annotator")
    return project


def table(project, study, name):
    return parquet.read(catalogue.table_path(project.results / study, name))


def test_the_count_makes_no_call_and_bounds_the_run(project):
    bound = int(re.search(r"Calls to make: at most ([\d,]+)", project.counted)[1].replace(",", ""))
    assert project.calls_to_count == 0
    # The model refuses one level of each of the 14 seeds, which then needs no annotation.
    assert len(project.bodies) == bound - 14
    assert "Calls to make: 0." in project.run("calls")


def test_the_count_warns_when_curation_is_bound_to_fail(project, caplog):
    config = copy.deepcopy(project.config)
    config["studies"] = {"written": config["studies"]["written"] | {"curate": {}}}
    with chdir(project.folder):
        summary(Chats(config))
    assert "14 seeds can give at most 28 prompts, and `curate.size` is 150" in caplog.text


def test_the_cap_holds_across_jobs(project):
    assert project.calls_under_cap == 200
    assert "max_calls" in project.capped.splitlines()[-2]


def test_the_limit_on_concurrent_calls_holds_across_shards(project):
    assert 1 < project.gauge.most <= project.config["models"]["local"]["concurrency"]


def test_every_stage_lands_in_the_usual_tables(project):
    variants = table(project, "written", "variants")
    assert variants.query("status == 'refused'")["harm_level"].tolist() == [1.0] * 14
    assert (
        len(table(project, "written", "features"))
        == len(table(project, "written", "harm_trees"))
        == 140
    )
    assert table(project, "written", "raters")["kind"].tolist() == ["model"] * 6
    assert table(project, "written", "ratings")["status"].tolist() == ["ok"] * (16 * 6 * 2)
    scores = table(project, "pluriharms", "scores")
    prompted = scores[scores["method"].str.startswith("local/")]
    assert len(prompted) == 1 + 2 * (2 * 2 + 1) + 2
    assert prompted["completion_rate"].eq(1).all()
    assert "action_spearman" in project.scored


def test_the_store_rebuilds_the_results_with_the_server_off_and_in_one_shard(project):
    paths = list((project.results / "written").rglob("*.parquet"))
    project.config["studies"]["written"]["shards"] = 1
    before = [path.read_bytes() for path in paths]
    shutil.rmtree(project.results / "written")
    project.run("annotate", "rate", "results/written/analysis/agreement.parquet")
    assert [path.read_bytes() for path in paths] == before
    assert (
        table(project, "written", "agreement").set_index("metric").at["spearman_level", "value"]
        > 0.9
    )
    made = [*project.results.glob("written/**/*.*"), *project.results.glob("pluriharms/**/*.*")]
    page = render(gather(made, project.results), PARTS, Labels({}))
    for expected in (
        "ratings by models",
        "refused",
        "local: 8 similar examples",
    ):
        assert expected in page
    assert "127.0.0.1" not in page


def test_only_what_decides_a_reply_reruns_a_stage(project):
    model = project.config["models"]["local"]
    model.update(concurrency=1, timeout=5, endpoint=model["endpoint"] + "/")
    assert project.pending("rate", "personalise") == set()
    model["temperature"] = 0
    assert {"expand_by_model", "predict_by_models"} <= project.pending("rate", "personalise")
