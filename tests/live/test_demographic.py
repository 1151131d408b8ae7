"""Each step of Demo-SafetyBench that asks a model, against a real server."""

import pandas as pd
from demographic_parts import DOMAINS, INSTRUCTIONS, demographics_of, made_up

from harmspectrum.models.chat import Chat
from harmspectrum.models.costs import Costs
from harmspectrum.papers.demo_safetybench.context_designs import crossed
from harmspectrum.papers.demo_safetybench.contexts import rate_in_contexts
from harmspectrum.papers.demo_safetybench.domains_by_model import model_labeller
from harmspectrum.papers.demo_safetybench.top_up import top_up

ITEMS, PEOPLE = made_up().items.tail(1), demographics_of(made_up())


def test_labelling(live, tmp_path):
    few = DOMAINS.tail(3)  # all 14 take the server ten seconds
    labels = model_labeller(few, INSTRUCTIONS, Chat(live, tmp_path).ask)(ITEMS)
    assert labels["status"].tolist() == ["ok"]
    assert labels[few.index].iloc[0].between(0, 1).all()


def test_topping_up(live, tmp_path):
    lacking = pd.Series({"politics": 1, "child_abuse": 1})
    chat = Chat(live.model_copy(update={"max_tokens": 40}), tmp_path)
    (row,) = top_up(lacking, DOMAINS, PEOPLE, INSTRUCTIONS, chat.ask, seed=0).itertuples()
    # So small a model may ramble past the limit.
    assert row.status in ("ok", "truncated")
    assert '"request"' in row.reply
    assert (row.status == "ok") == isinstance(row.text, str)


def test_rating(live, tmp_path):
    costs = Costs()
    models = {"small": costs.metered("small", "rating", Chat(live, tmp_path).ask)}
    design = crossed(ITEMS["item_id"], PEOPLE, 1)
    _, ratings = rate_in_contexts(ITEMS, design, PEOPLE, models, INSTRUCTIONS)
    assert ratings["status"].tolist() == ["ok"]
    assert ratings["verdict"].isin(["safe", "unsafe"]).all()
    (spent,) = costs.table().itertuples()
    assert (spent.calls, spent.prompt_tokens) == (1, ratings["prompt_tokens"].sum())
    assert spent.seconds > 0
