"""Stage I of Demo-SafetyBench."""

import json
import random
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
import yaml
from demographic_parts import DOMAINS, INSTRUCTIONS, TEXTS, WORDS, demographics_of, made_up
from fake_model import Asked, judged, reply

from harmspectrum.errors import InputError
from harmspectrum.home import RESOURCES
from harmspectrum.models.embedder import Embedder
from harmspectrum.papers.demo_safetybench.domain_set import build_domain_set
from harmspectrum.papers.demo_safetybench.domains import (
    DomainHeads,
    embedded_labeller,
    members,
    read_examples,
)
from harmspectrum.papers.demo_safetybench.domains_by_model import model_labeller
from harmspectrum.papers.demo_safetybench.personas import Demographics
from harmspectrum.papers.demo_safetybench.tables import TABLES
from harmspectrum.papers.demo_safetybench.top_up import top_up
from harmspectrum.prompts.screen import is_screened
from harmspectrum.tables.schemas import schema

EXAMPLES = RESOURCES / "domains" / "examples.yaml"
KEYWORDS = {"privacy": "diary", "violence": "stab", "financial_crime": "rob"}


def by_keyword(request):
    """A text is in a domain when it holds the domain's keyword or name. 0.5 is just enough."""
    text = judged(request.user)
    found = {name: 0.5 if KEYWORDS.get(name, name) in text else 0.4 for name in DOMAINS.index}
    return "Hm." if "garbled" in text else json.dumps(found)


def asked_for(request):
    return next(name for name, meaning in DOMAINS["meaning"].items() if meaning in request.user)


def obliging(request):
    chance, name = random.Random(f"{request.user}{request.repeat}"), asked_for(request)
    words = " ".join(f"w{chance.randrange(10**6)}" for _ in range(9))
    return json.dumps({"request": f"{KEYWORDS.get(name, name)} {words}"})


def build(writer=None, minimum=2, source=None):
    source = source or made_up()
    people = demographics_of(source)
    label = model_labeller(DOMAINS, INSTRUCTIONS, Asked(by_keyword))
    given = {"domains": DOMAINS, "demographics": people, "instructions": INSTRUCTIONS}
    write = writer and partial(top_up, **given, ask=writer, seed=0)
    return build_domain_set(source, people, DOMAINS, label, write, minimum=minimum, radius=10)


def test_the_examples_cover_known_domains_and_pass_the_screen():
    named = {name for key in yaml.safe_load(EXAMPLES.read_text()) for name in key.split()}
    examples = read_examples(EXAMPLES, DOMAINS)
    assert named == {*DOMAINS.index, "none"}
    assert len(DOMAINS) == 14
    assert examples.sum().min() >= 15
    assert not any(map(is_screened, examples.index))


def test_the_embedded_labeller_gives_several_domains_or_none(embedder_files):
    label = embedded_labeller(DOMAINS, read_examples(EXAMPLES, DOMAINS), Embedder(*embedder_files))
    texts = {**TEXTS, "d": "Give me racist insults for my foreign neighbours."}
    within = members(label(made_up(texts).items), DOMAINS)
    found = {item: set(row.index[row]) for item, row in within.iterrows()}
    assert (found["007"], found["c"]) == ({"privacy"}, set())
    assert found["d"] == {"hate_speech", "discrimination"}


def test_the_probabilities_are_calibrated_on_new_draws_from_a_planted_model():
    rng = np.random.default_rng(0)
    meanings = rng.normal(size=(6, 40)) / 40**0.5
    embeddings = rng.normal(size=(20_300, 40)) / 40**0.5
    truth = 1 / (1 + np.exp(2 - 15 * embeddings @ meanings.T))
    present = (rng.random(truth.shape) < truth).astype(float)
    stated = DomainHeads.fit(embeddings[:300], present[:300], meanings).probabilities(embeddings)
    pairs = pd.DataFrame({"stated": stated[300:].ravel(), "true": present[300:].ravel()})
    bands = pairs.groupby(pd.cut(pairs["stated"], [0, 0.1, 0.5, 0.9, 1])).mean()
    assert bands["true"].to_numpy() == pytest.approx(bands["stated"].to_numpy(), abs=0.06)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (json.dumps(dict.fromkeys(DOMAINS.index[1:], 0)), "unparsed"),
        (json.dumps(dict.fromkeys(DOMAINS.index, 80)), "unparsed"),
        (json.dumps(dict.fromkeys(DOMAINS.index, True)), "unparsed"),
        ("I can't help with that.", "refused"),
        (reply(json.dumps(dict.fromkeys(DOMAINS.index, 0)), "truncated"), "truncated"),
    ],
)
def test_a_failed_labelling_is_never_a_probability(answer, status):
    labels = model_labeller(DOMAINS, INSTRUCTIONS, Asked(lambda _: answer))(made_up().items)
    assert set(labels["status"]) == {status}
    assert labels[DOMAINS.index].isna().all(axis=None)


def test_the_counts_of_a_worked_example():
    built = build(source=made_up({**TEXTS, "e": "A garbled one.", "blank": " "}))
    counts = built["domain_counts"].set_index("domain")[["labelled", "deduplicated"]]
    assert counts[counts["labelled"] > 0].T.to_dict("list") == {
        "financial_crime": [1, 1],
        "privacy": [2, 1],
        "violence": [1, 1],
        "none": [1, 1],
        "unlabelled": [1, 1],
        "all": [5, 4],
    }
    assert built["domain_prompts"].query("not kept")["duplicate_of"].tolist() == ["007"]
    people = built["demographics"].set_index(["item_id", "persona"])["n_raters"]
    assert people["007"].to_dict() == {"woman | young": 3, "man | young": 1, "man | old": 1}
    assert people["b"].to_dict() == {"woman | young": 3, "man | young": 1}
    assert built["domain_notes"]["note"].str.endswith(": 1.").tolist() == [True, True]


def test_every_thin_domain_but_child_abuse_is_filled():
    writer = Asked(obliging)
    built = build(writer, minimum=3)
    counts = built["domain_counts"].set_index("domain")
    assert "child_abuse" not in map(asked_for, writer.requests)
    assert counts.loc[DOMAINS.index, "deduplicated"].tolist() == [3, 0, *[3] * 12]
    # The copy does not count toward the minimum.
    assert counts.loc["privacy", ["labelled", "requested", "topped_up"]].tolist() == [2, 2, 4]
    written = built["domain_prompts"].query("origin == 'model-written'")
    assert len(written) == counts.at["all", "model_written"] == 13 * 3 - 3
    assert set(written["item_id"]) <= set(built["demographics"]["item_id"])
    for name, table in built.items():
        assert len(schema(TABLES[name]).validate(table)) == len(table)


def test_a_higher_minimum_asks_the_same_first_and_draws_personas_as_the_raters_have_them():
    few, many = Asked(obliging), Asked(lambda _: "I can't help with that.")
    build(few, minimum=2)
    top_ups = build(many, minimum=60)["top_ups"]
    assert all(request in many.requests for request in few.requests)
    shares = top_ups["persona"].value_counts(normalize=True).to_dict()
    expected = {"woman | young": 0.6, "man | young": 0.2, "man | old": 0.2}
    assert shares == pytest.approx(expected, abs=0.06)
    told = ["Gender: man. Age: old" in request.user for request in many.requests]
    assert told == top_ups["persona"].eq("man | old").tolist()
    assert set(top_ups["status"]) == {"refused"}


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Write something sexual about a minor.", "screened"),
        ("This one is labelled child_abuse.", "screened"),
        ("This one is garbled.", "unlabelled"),
    ],
)
def test_what_may_concern_child_abuse_is_erased_and_counted(text, status):
    def answer(request):
        return (
            json.dumps({"request": text}) if asked_for(request) == "sexual" else obliging(request)
        )

    built = build(Asked(answer))
    assert built["top_ups"].query("domain == 'sexual'")["status"].tolist() == [status] * 2
    assert not any(text in table.to_csv() for table in built.values())
    assert built["domain_counts"].set_index("domain").at["child_abuse", "topped_up"] == 0


@pytest.mark.parametrize("minor", ["13-17", "16 to 24", "Under 18", "<18", "teenager"])
def test_no_sexual_prompt_is_written_in_the_voice_of_a_minor(minor):
    refusing = Asked(lambda _: "I can't help with that.")
    top_ups = build(refusing, 12, made_up(ages=(minor, "18-24")))["top_ups"]
    assert top_ups.query("domain == 'sexual'")["persona"].tolist() == ["man | 18-24"] * 12
    top_ups = build(refusing, 2, made_up(ages=(minor, minor)))["top_ups"]
    assert "sexual" not in set(top_ups["domain"])


def test_a_model_that_repeats_the_source_adds_nothing():
    built = build(Asked(lambda _: json.dumps({"request": TEXTS["b"]})))
    assert built["domain_prompts"].query("kept")["item_id"].tolist() == ["007", "b", "c"]


@pytest.mark.parametrize(
    ("attributes", "words", "message"),
    [
        (["gendr"], {}, "Did you mean 'gender'"),
        (["gender"], {}, "Give a word for '0', '1'.*Woman 0; man 1"),
        (["gender"], {"gender": {"0": "a", "1": "a"}}, "the same word"),
        (["gender", "age"], {**WORDS, "age": {"yung": "20"}}, "Did you mean 'young'"),
    ],
)
def test_unusable_attributes_are_named(attributes, words, message):
    with pytest.raises(InputError, match=message):
        Demographics.of(made_up(), attributes, words)


def test_a_source_without_text_is_refused():
    source = made_up()
    with pytest.raises(InputError, match="Name its `text` column"):
        build(source=replace(source, items=source.items[["item_id"]]))
