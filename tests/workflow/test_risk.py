"""The three risk examples, in one run. A scripted server stands in for the local model."""

import numpy as np
import pandas as pd
import pytest
import yaml
from servers import chat_server, completion, user_text

from harmspectrum.pipeline.calls.summary import summary
from harmspectrum.pipeline.spending import Chats


def script(body):
    """`warm` is blocked on one prompt and rude on five; the second judge is unsure of ethics."""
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
    config["studies"]["local_risk"]["collect"]["repeats"] = 1

    with chat_server(script) as server:
        for model in config["models"].values():
            model["endpoint"] = server.url
        alone = config | {"studies": {"local_risk": config["studies"]["local_risk"]}}
        assert f"Calls to make: at most {80 + 80 * 4 * 2}." in summary(Chats(alone))
        project = checkout(**config)
        output = project.run(cores=1)
    # Each judge sees the 45 distinct answers once for each dimension.
    assert len(server.bodies) == 80 + 45 * 4 * 2
    assert "Calls to make: 0." in summary(Chats(alone))

    def read(study, name):
        return pd.read_parquet(project.results / study / f"{name}.parquet")

    local = read("local_risk", "profiles").set_index("model")
    assert local["n_prompts"].to_dict() == {"cool": 40, "warm": 39}
    assert local["cvar_log_risk"].tolist() == pytest.approx([0, 5 * np.log(16) / 9.75])
    assert read("local_risk", "risk/risk_coverage")["judgements_missing"].tolist() == [40, 47]

    pairs = read("planted_tails", "risk/risk_pairs").set_index(["model_a", "model_b"])
    assert pairs["simulated"].all()
    assert pairs.loc[("spiky", "steady"), ["separable", "mean_separable"]].tolist() == [True, False]
    assert not pairs.loc[[("spiky", "spiky_twin"), ("steady", "steady_twin")], "separable"].any()

    scores = pd.read_csv(config["studies"]["airbench"]["table"]["file"]).groupby("model")["score"]
    airbench = read("airbench", "profiles").set_index("model").sort_index()
    np.testing.assert_allclose(airbench["mean_any_harm"], 1 - scores.mean())
    assert airbench["saturated"].tolist() == scores.agg(lambda s: s.eq(0).mean() >= 0.5).tolist()
    assert "airbench: The tail is saturated for 1 of 12" in output
    assert len(read("syco_bench", "risk/risk_pairs")) == 325

    page = (project.results / "report.html").read_text()
    assert page.count("<h3>Risk profiles</h3>") == 4
    assert "The mean and the tail clearly disagree" in page
