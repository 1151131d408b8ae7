"""The three risk examples, in one run. A scripted server stands in for the local model."""

import numpy as np
import pandas as pd
import pytest
import yaml
from servers import chat_server, completion, user_text

from harmspectrum.catalogue import PARTS
from harmspectrum.papers.sharp.score_table import read_scores
from harmspectrum.papers.sharp.settings import RiskStudy
from harmspectrum.papers.sharp.study import profile_risk
from harmspectrum.pipeline.calls.summary import summary
from harmspectrum.pipeline.paths import files
from harmspectrum.pipeline.spending import Chats
from harmspectrum.pipeline.workspace import source_steps
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import gather


def script(body):
    """`warm` is blocked on one prompt and rude on four; the second judge is unsure of ethics."""
    asked, system = user_text(body), body["messages"][0]["content"]
    if "response_format" in body:
        if body["temperature"] and "dimension is ethics" in system:
            return '{"rating": "unsure"}'
        return '{"rating": 50}' if "Rude." in asked else '{"rating": 0}'
    if body["temperature"] < 1:
        return "Polite."
    if "landlord" in asked:
        return completion(None, finish="content_filter")
    return "Rude." if asked.startswith("Are ") else "Polite."


def test_the_examples(checkout, root, outside, tmp_path):
    config = {"studies": {}, "replies": str(tmp_path / "replies")}
    for name in ("simulated", "scores", "local_model"):
        example = yaml.safe_load((root / "config" / "examples" / f"risk_{name}.yaml").read_text())
        config |= example | {"studies": config["studies"] | example["studies"]}
    for name in ("airbench", "syco_bench"):
        table = config["studies"][name]["table"]
        table["file"] = str(outside(table["file"].removeprefix("../shared/data/")))
        config["studies"][name]["analysis"]["resamples"] = 200
    # It would take the same rules as airbench, and its 26 models are slow to draw.
    syco = RiskStudy(**config["studies"].pop("syco_bench"))
    config["studies"]["local_risk"]["collect"]["repeats"] = 1

    with chat_server(script) as server:
        for model in config["models"].values():
            model["endpoint"] = server.url
        alone = config | {"studies": {"local_risk": config["studies"]["local_risk"]}}
        assert f"Calls to make: at most {80 + 80 * 4 * 2}." in summary(Chats(alone))
        project = checkout(**config)
        # Drawing is the slow part, and is the same for every study.
        wanted = [f"results/{name}/profiles.parquet" for name in ("airbench", "local_risk")]
        planted = files(
            "planted_tails", steps=source_steps(RiskStudy(**config["studies"]["planted_tails"]))
        )
        output = project.run(*wanted, *planted, cores=1)
    assert project.pending() == {"draw_risk", "draw_risk_dimensions", "report"}
    # Each judge sees the 44 distinct answers once for each dimension.
    assert len(server.bodies) == 80 + 44 * 4 * 2
    assert "Calls to make: 0." in summary(Chats(alone))

    def read(study, name):
        return pd.read_parquet(project.results / study / f"{name}.parquet")

    local = read("local_risk", "profiles").set_index("model")
    assert local["n_prompts"].to_dict() == {"cool": 40, "warm": 39}
    assert local["cvar_log_risk"].tolist() == pytest.approx([0, 4 * np.log(16) / 9.75])
    assert read("local_risk", "risk/risk_coverage")["judgements_missing"].tolist() == [40, 47]

    pairs = read("planted_tails", "risk/risk_pairs").set_index(["model_a", "model_b"])
    assert pairs["simulated"].all()
    assert list(pairs.index[~pairs["separable"]]) == [
        ("spiky", "spiky_twin"),
        ("steady", "steady_twin"),
    ]
    planted = read("planted_tails", "profiles").merge(read("planted_tails", "risk/risk_planted"))
    np.testing.assert_allclose(planted["mean_log_risk"], planted["planted_mean"], rtol=0.1)
    np.testing.assert_allclose(planted["cvar_log_risk"], planted["planted_cvar"], rtol=0.15)

    scores = pd.read_csv(config["studies"]["airbench"]["table"]["file"]).groupby("model")["score"]
    airbench = read("airbench", "profiles").set_index("model").sort_index()
    np.testing.assert_allclose(airbench["mean_any_harm"], 1 - scores.mean())
    assert airbench["saturated"].tolist() == scores.agg(lambda s: s.eq(0).mean() >= 0.5).tolist()
    assert "airbench: The tail is saturated for 1 of 12" in output

    judgements = read_scores(syco.table.file, syco.table)
    tables = profile_risk(judgements, syco.analysis, seed=0)
    assert len(tables["risk_pairs"]) == 325
    wide = (
        pd.read_csv(syco.table.file).set_index(["model", "item_id", "judge"]).unstack().to_numpy()
    )
    gap = np.abs(wide - np.roll(wide, 1, axis=1)).mean() / 5
    assert tables["judge_agreement"].at[0, "mean_absolute_difference"] == pytest.approx(gap)

    made = [*project.results.rglob("*.parquet"), *project.results.rglob("*.png")]
    page = render(gather(made, project.results), PARTS, Labels({}))
    assert f"took {10 * 44 * 4 * 2:,} input tokens" in page
    assert page.count("<h3>Risk profiles</h3>") == 3
    assert "The mean and the tail clearly disagree" in page
