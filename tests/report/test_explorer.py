"""What the explorer embeds and withholds, and the contents and tags around it."""

import re

import pandas as pd
import pytest
from report import awkward
from report.awkward import GROUPS, IDS, page_of

from harmspectrum.analyses.explorer import prompts as explorer
from harmspectrum.analyses.explorer.categories import categories
from harmspectrum.analyses.explorer.prompts import explore
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.tables.study import Study


@pytest.fixture
def results():
    return StudyResults("s", awkward.tables())


def people(results):
    """For each trait, the groups of people."""
    return {
        trait["label"]: [group for group in trait["groups"] if group["panel"] == "People"]
        for trait in explore(results, Labels({})).traits
    }


def test_nothing_of_a_rater_or_a_small_group_is_in_the_page(results):
    page = page_of(results)
    assert awkward.TINY not in page
    assert "rater-00" not in page
    groups = people(results)
    assert [group["name"] for group in groups[awkward.TRAIT]] == GROUPS
    cells = [cell for own in groups.values() for group in own for cell in group["cells"]]
    assert min(n for n, _, _ in filter(None, cells)) == 5


def test_a_lone_group_is_withheld_since_it_gives_away_the_rest(results):
    ratings = results.tables["ratings"]
    absent = ratings["item_id"].eq(IDS[0]) & ratings["rater_id"].between("rater-07", "rater-19")
    results.tables["ratings"] = ratings[~absent]
    place = [prompt["id"] for prompt in explore(results, Labels({})).prompts].index(IDS[0])
    assert [group["cells"][place] for group in people(results)[awkward.TRAIT]] == [None] * 3


def test_the_smallest_group_is_that_of_the_pluralism_analysis(results):
    results.settings["disparities"] = {"fewest_raters": 7}
    groups = people(results)
    assert groups[awkward.TRAIT] == []
    assert [group["name"] for group in groups["Age"]] == ["lowest third", "highest third"]


@pytest.mark.parametrize(("limit", "value"), [("MOST_PROMPTS", 10), ("MOST_CELLS", 130)])
def test_past_a_limit_the_most_contested_prompts_stay(results, monkeypatch, limit, value):
    every = explore(results, Labels({}))
    assert "To stay quick" not in page_of(results)
    monkeypatch.setattr(explorer, limit, value)
    assert explore(results, Labels({})).prompts == every.prompts[:10]
    assert "only the 10 prompts with the most disagreement, of 45" in page_of(results)


def test_a_long_text_is_cut(results):
    results.tables["items"]["text"] = "x" * 2_007
    prompt = explore(results, Labels({})).prompts[0]
    assert (len(prompt["text"]), prompt["cut"]) == (2_000, 7)


def test_a_study_without_a_usable_rating_still_lists_its_prompts(results):
    results.tables["ratings"] = results.tables["ratings"].assign(
        status="failed", rating=float("nan")
    )
    found = explore(results, Labels({}))
    assert [(prompt["n"], prompt["mean"]) for prompt in found.prompts] == [(0, None)] * 45
    assert not found.traits


def test_the_category_comes_from_the_best_source_at_hand():
    items = pd.DataFrame(
        {
            "item_id": ["a", "b", "c"],
            "seed_id": ["s", "t", "s"],
            "action_Fraud": [0.7, 0.5, 0],
            "action_Self_harm": [0.3, 0.5, 0],
            "domain_drugs": [1, 1, None],
            "domain_hate": [0, 1, None],
            "tone": ["calm", "rude", "calm"],
            "category": ["x", None, "y"],
        }
    )
    seeds = pd.DataFrame({"seed_id": ["s", "t"], "category": ["Theft", None]})

    def found(without="$^", seeds=None):
        study = Study(items.drop(columns=items.filter(regex=without)), *[pd.DataFrame()] * 2)
        return categories(study, seeds, Labels({"action_Self_harm": "Self-harm"}))[1].to_dict()

    assert found(seeds=seeds) == {"a": ["Theft"], "c": ["Theft"]}
    assert found(seeds=seeds.assign(category=None)) == found()
    assert found() == {"a": ["Fraud"], "b": ["Fraud", "Self-harm"]}
    assert found("action") == {"a": ["Drugs"], "b": ["Drugs", "Hate"]}
    assert found("action|domain") == {"a": ["x"], "c": ["y"]}
    assert found("action|domain|category|tone") == {}


def test_a_report_without_ratings_speaks_of_none():
    page = page_of(StudyResults("s", simulated=True))
    assert not re.search("rating|<script", page[page.index("<body>") :])
    scores = {"profiles": pd.DataFrame()}
    assert StudyResults("s", scores, simulated=True).tags == ["simulated scores"]
    assert StudyResults("s", scores).tags == []
