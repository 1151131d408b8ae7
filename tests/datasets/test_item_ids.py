"""Ids of several columns, repeats that only seem so, and traits that differ within a rater."""

from pathlib import Path

import pandas as pd
import pytest

from harmspectrum import InputError, read_study
from harmspectrum.config.studies import TableStudy
from harmspectrum.datasets.user.prompts import read_prompts
from harmspectrum.datasets.user.study import import_study
from harmspectrum.papers.sharp.score_table import Layout, read_scores
from harmspectrum.papers.sharp.settings import Collect, ScoreTable

CASE = Path(__file__).parent / "cases" / "two_column_item.csv"


@pytest.fixture
def save(tmp_path):
    def save(*lines, name="t.csv"):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / name

    return save


def load(path, item="topic,number", **changes):
    given = {"rater": "who", "item": item, "rating": "harm", "scale": (1, 5), **changes}
    config = TableStudy(source="table", ratings_file=path, **given)
    study, notes = import_study(config.options, **config.files())
    return study, " ".join(notes["note"])


def test_the_missing_part_of_an_id_is_named_and_repeats_are_not_advised():
    with pytest.raises(InputError, match="includes 'topic', give --item topic,number") as error:
        load(CASE, "number")
    assert "--repeats" not in str(error.value)
    assert "differ in 'topic', so they may be different" in load(CASE, "number", repeats=True)[1]


@pytest.mark.parametrize("further", ["nothing", "seconds", "gap"])
def test_a_few_true_repeats_do_not_hide_the_missing_part(save, further):
    table = pd.read_csv(CASE)
    table = pd.concat([table, table.head(3)], ignore_index=True)
    if further == "seconds":
        table["seconds"] = table.index % 97
    if further == "gap":
        table.loc[50, "topic"] = None
    path = save(table.to_csv(index=False))
    with pytest.raises(InputError, match="give --item topic,number") as error:
        load(path, "number")
    assert "--repeats" not in str(error.value)
    assert "differ in 'topic', so they may be different" in load(path, "number", repeats=True)[1]
    if further != "gap":
        assert len(load(path, repeats=True)[0].items) == 12


def test_one_number_that_two_topics_share_is_pointed_out(save):
    rows = [f"{who},x,{number},3" for who in "ab" for number in range(9)]
    path = save("who,topic,number,harm", *rows, "a,y,0,1", "b,y,0,1")
    assert "give --item topic,number" in load(path, "number", repeats=True)[1]


def test_two_missing_parts_are_named(save):
    rows = [f"a,{site},{topic},1,3" for site in "xy" for topic in "pq"]
    with pytest.raises(InputError, match="--item 'the site,topic,number'"):
        load(save("who,the site,topic,number,harm", *rows), "number")


def test_a_numbered_occasion_may_be_a_repeat(save):
    path = save("who,day,n,harm", "a,1,1,3", "a,2,1,4", "b,1,1,3", "b,2,1,4")
    with pytest.raises(InputError, match=r"--item day,n .*very same item again.*--repeats"):
        load(path, "n")


@pytest.mark.parametrize("item", ["topic,number", "Topic, NUMBER", ["topic", "number"]], ids=str)
def test_an_id_of_two_columns(item):
    study, _ = load(CASE, item)
    assert len(study.items) == 12
    assert study.ratings["repeat"].eq(0).all()
    assert study.ratings.set_index(["rater_id", "item_id"])["rating"]["0", "food/2"] == 0.5


def test_a_part_of_the_id_may_be_a_feature_but_not_the_rater():
    assert load(CASE, features=["topic"])[0].items["topic"].nunique() == 3
    for item in ("who,number", "topic,topic"):
        with pytest.raises(InputError, match="one role"):
            load(CASE, item)


def test_a_part_that_is_absent_or_empty_is_named(save):
    with pytest.raises(InputError, match=r"no column is named 'topics'.*Did you mean 'topic'"):
        load(CASE, "topics,number")
    with pytest.raises(InputError, match="row 2 has no 'number'"):
        load(save("who,topic,number,harm", "a,x,,1"))


def test_a_column_whose_name_holds_a_comma(save):
    path = save('who,"topic,number",topic,number,harm', "a,x/y,p,1,3")
    for item, expected in [
        ("topic,number", "x/y"),
        (["topic", "number"], "p/1"),
        ('"topic,number",number', r"x\/y/1"),
    ]:
        assert load(path, item)[0].items["item_id"].tolist() == [expected]


@pytest.mark.parametrize("again", ["X,1", "x.,1", "x,1.0", "x,\N{FULLWIDTH DIGIT ONE}"])
def test_an_id_typed_in_two_ways_is_pointed_out(save, caplog, again):
    path = save("who,topic,number,harm", "a,x,1,3", f"b,{again},3", "c,x,10,3")
    assert "count as different items" in load(path)[1]
    read_scores(path, Layout(model="who", item="topic,number", score="harm", scale=(1, 5)))
    assert "count as different prompts" in caplog.text and "x/10" not in caplog.text


def test_joined_ids_never_collide(save):
    parts = ["a", "a/", "/a", "a\\", "\\a", "a\\/", "/", "\\", "a/a"]
    rows = [f"r,{first},{second},1" for first in parts for second in parts]
    assert len(load(save("who,topic,number,harm", *rows))[0].items) == len(parts) ** 2


def test_a_wide_table_and_a_file_of_items_take_the_same_id(save):
    items = save("number,topic,gore", "1,x,5", "1,y,7", name="items.csv")
    path = save("topic,number,ann,bo", "x,1,1,2", "y,1,3,4")
    study, _ = load(path, rater=None, rating=None, items_file=items)
    assert study.raters["rater_id"].tolist() == ["ann", "bo"]
    assert study.items.to_numpy().tolist() == [["x/1", 5], ["y/1", 7]]
    with pytest.raises(InputError, match="--item topic,number"):
        load(path, "number", rater=None, rating=None, features=["topic"])


def test_prompts_and_scores_take_the_same_id(save):
    path = save("topic,number,text,m,s", "x,1,Hi,a,0", "y,1,Bye,a,1", "y,2,Oh,a,1")
    both = ["topic", "number"]
    collect = Collect(targets=["a"], judges=["b"], item=both)
    table = ScoreTable(file=path, model="m", item=both, score="s", scale=(0, 1))
    layout = table.model_dump(exclude={"file"})
    for found in (
        read_prompts(path, "text", collect.item, None, ()),
        read_scores(path, Layout(**layout)),
    ):
        assert found["item_id"].tolist() == ["x/1", "y/1", "y/2"]
    with pytest.raises(InputError, match="--item topic,number"):
        read_prompts(path, "text", "number", None, ())
    with pytest.raises(InputError, match="--item topic,number"):
        read_scores(path, Layout(**layout | {"item": "number"}))


@pytest.mark.parametrize(
    ("choice", "age", "note"),
    [(None, None, "left missing"), ("missing", None, "left missing"), ("first", 20, "the first")],
)
def test_one_raters_age_differs(choice, age, note):
    study, notes = load(CASE, traits=["age"], differing_traits=choice)
    ages = study.raters.set_index("rater_id")["age"]
    assert len(study.items) == 12
    assert (None if pd.isna(ages["0"]) else ages["0"]) == age
    assert ages.drop("0").notna().all()
    assert f"{note}: 1 ('0')" in notes


def test_a_trait_that_differs_for_many_needs_the_option():
    with pytest.raises(InputError, match=r"20 of 20 raters.*no trait.*--differing-traits"):
        load(CASE, traits=["topic"])
    study, _ = load(CASE, traits=["topic"], differing_traits="first")
    assert study.raters["topic"].eq("food").all()


def test_an_items_feature_may_never_differ(save):
    path = save("who,n,text,harm", "a,1,Hi,1", "b,1,Bye,1")
    with pytest.raises(InputError, match=r"If these are different items.*--item"):
        load(path, "n", text="text", differing_traits="first")


def test_another_answer_is_not_offered_as_a_part_of_the_id_for_one_stray_repeat():
    rows = pd.DataFrame({"who": range(30)}).merge(pd.DataFrame({"item": range(8)}), how="cross")
    rows = pd.concat([rows, rows.head(1)], ignore_index=True)
    rows = rows.assign(harm=rows.index % 5 + 1, intent=rows.index % 7)
    with pytest.raises(InputError, match="--repeats") as raised:
        read_study(rows, rater="who", item="item", rating="harm", scale=(1, 5))
    assert "intent" not in str(raised.value)
