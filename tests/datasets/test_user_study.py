import gzip

import pandas as pd
import pytest
from pytest import approx

from harmspectrum import InputError
from harmspectrum.datasets.user.settings import Options
from harmspectrum.datasets.user.study import import_study

LONG = """\
who,prompt,harm,age,region,gore
007,p1,1,31,NA,0.5
007,p2,4.5,31,NA,1.5
Zoë,p1,2,45,O'Higgins,0.5
Zoë,p2,5,45,O'Higgins,1.5
c,p1,3,52,O'Higgins,0.5
"""
BASE = {"rater": "who", "item": "prompt", "rating": "harm", "scale": (1, 5)}
FULL = {**BASE, "traits": ["age", "region"], "features": ["gore"]}


@pytest.fixture
def load(tmp_path):
    def load(content, options=FULL, name="ratings.csv", raters=None, items=None, **changes):
        files = {name: content, "raters.csv": raters, "items.csv": items}
        for each, text in files.items():
            if text is not None:
                (tmp_path / each).write_bytes(text if isinstance(text, bytes) else text.encode())
        paths = [text and tmp_path / each for each, text in files.items()]
        study, notes = import_study(Options(**{**options, **changes}), *paths)
        return study, " ".join(notes["note"])

    return load


def assert_same(a, b):
    for name in ("items", "raters", "ratings"):
        pd.testing.assert_frame_equal(getattr(a, name), getattr(b, name), check_dtype=False)


def test_a_long_table(load):
    study, notes = load(LONG)
    assert study.ratings["rating"].tolist() == [0, 0.875, 0.25, 1, 0.5]
    assert study.raters[["rater_id", "age", "region"]].to_numpy().tolist() == [
        ["007", 31, "NA"],
        ["Zoë", 45, "O'Higgins"],
        ["c", 52, "O'Higgins"],
    ]
    assert (study.traits, study.features) == (["age", "region"], ["gore"])
    assert "'NA' is a category of 'region'" in notes
    assert "5 rows gave 5 ratings, by 3 raters of 2 items" in notes


@pytest.mark.parametrize(
    "content",
    [
        LONG.replace(",", ";").replace(".", ","),
        LONG.replace(",", "\t").encode("utf-16"),
        LONG.replace("\n", "\r\n").encode("cp1252"),
        LONG.encode("utf-8-sig"),
        gzip.compress(LONG.encode()),
        "Pilot study\n\n" + LONG.replace("\n", "\n,,,,,\n"),
        LONG.replace(",", " , ").replace("who", "WHO").replace("age", "Age"),
        LONG.replace("52,O'Higgins", "52,o\u2019higgins"),
        LONG.replace("4.5,31,NA", "4.5,,"),
        LONG.replace("Zoë,p2", "Zoe\u0308,p2"),
        "\n".join([LONG.splitlines()[0], *LONG.splitlines()[:0:-1]]),
    ],
    ids=range(11),
)
def test_spreadsheet_habits_change_nothing(content, load):
    assert_same(load(content)[0], load(LONG)[0])


def test_other_formats_change_nothing(load, tmp_path):
    expected = load(LONG)[0]
    frame = pd.read_csv(tmp_path / "ratings.csv", dtype={"who": str}, keep_default_na=False)
    frame.to_excel(tmp_path / "r.xlsx", index=False)
    frame.to_json(tmp_path / "r.jsonl.gz", orient="records", lines=True)
    frame.to_parquet(tmp_path / "r.parquet")
    for name in ("r.xlsx", "r.jsonl.gz", "r.parquet"):
        assert_same(import_study(Options(**FULL), tmp_path / name)[0], expected)


RATERS = "who,age,region\n007,31,NA\nZoë,45,O'Higgins\nc,52,O'Higgins\n"
ITEMS = "prompt,gore\np1,0.5\np2,1.5\n"


def test_wide_tables_and_separate_files_change_nothing(load):
    expected = load(LONG)[0]
    assert_same(load(LONG, BASE, raters=RATERS, items=ITEMS)[0], expected)
    by_rater = (
        "who,age,region,Q p1,q_p2\n007,31,NA,1,4.5\nZoë,45,O'Higgins,2,5\nc,52,O'Higgins,3,\n"
    )
    items = ITEMS.replace("prompt", "item_id")
    study, notes = load(by_rater, item=None, rating="Q_*", items=items)
    assert_same(study, expected)
    assert "Empty ratings left out as not rated: 1" in notes
    by_item = "prompt,gore,007,Zoë,c\np1,0.5,1,2,3\np2,1.5,4.5,5,\n"
    raters = RATERS.replace("who", "rater_id")
    assert_same(load(by_item, rater=None, rating=None, raters=raters)[0], expected)


def test_the_released_wide_file_gives_the_released_ratings(pluriharms, outside):
    options = Options(
        rater="Participant_ID",
        rating="Rating_*",
        position="Trial_*",
        scale=(0, 100),
        empty="unsure",
    )
    ours = import_study(options, outside("pluriharms/annotations.csv"))[0].ratings
    theirs = pluriharms.ratings.sort_values(["rater_id", "item_id"], ignore_index=True)
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False)


def test_labels_and_answers_that_are_no_number(load):
    content = "who,prompt,harm\na,1,YES\na,2,no \na,3,Can\u2019t say\na,4,\na,5,-99\n"
    labels = {"No": 0, "Yes": 1}
    study, notes = load(
        content, BASE, scale=None, labels=labels, unsure=["can't say"], missing=["-99"]
    )
    assert study.ratings["status"].tolist() == ["ok", "ok", "unsure", "unsure", "unsure"]
    assert study.ratings["rating"].dropna().tolist() == [1, 0]
    assert "Empty ratings kept with the status 'unsure': 2" in notes


def test_a_reversed_scale(load):
    assert load(LONG, scale=(5, 1))[0].ratings["rating"].tolist() == [1, 0.125, 0.75, 0, 0.5]


def test_announced_repeats_are_numbered_by_position_and_averaged(load):
    study, _ = load("who,prompt,harm,n\na,1,5,9\na,1,2,3\n", BASE, repeats=True, position="n")
    assert study.ratings[["repeat", "position"]].to_numpy().tolist() == [[0, 3], [1, 9]]
    assert study.answers()["rating"].tolist() == approx([0.625])


def test_na_is_missing_among_numbers_and_codes_can_be_categories(load):
    study, _ = load(LONG.replace("52", "NA"))
    assert study.raters["age"].isna().tolist() == [False, False, True]
    assert load(LONG, categorical=["AGE"])[0].raters["age"].tolist() == ["31", "45", "52"]


def test_names_that_the_tables_use_themselves_stay_traits_and_features(load):
    content = LONG.replace("age,region,gore", "model,a:b,harm_level")
    study, notes = load(content, traits=["model", "a:b"], features=["harm_level"])
    assert (study.traits, study.features) == (["model_trait", "a_b"], ["harm_level_feature"])
    assert "'model' is called 'model_trait'" in notes


def test_raters_and_rows_that_match_nothing_are_counted(load):
    _, notes = load(LONG.replace("c,p1", "zoë,p1"), BASE, raters=RATERS)
    assert "left out for having no rating: 1" in notes
    assert "missing from the raters' file: 'zoë'" in notes
    assert "differ only in letter case" in notes


@pytest.mark.parametrize(
    ("content", "changes", "message"),
    [
        (
            LONG.replace("4.5", "7"),
            {},
            "row 3: '7' in column 'harm' is off the scale of 1 to 5.*--scale",
        ),
        (LONG.replace("4.5", "high"), {}, "row 3: 'high' .* is not a number.*--labels"),
        (LONG, {"labels": {"1": 0, "2": 1}}, "row 3: '4.5' .* not one of the labels"),
        (
            LONG + "007,p1,2,31,NA,0.5\n",
            {},
            "row 7: rater '007' already rated item 'p1' in row 2.*--repeats",
        ),
        (LONG, {"rating": "harms"}, "no column is named 'harms'. Did you mean 'harm'"),
        (LONG.replace("c,p1", ",p1"), {}, "row 6 has no 'who'"),
        (
            LONG.replace("4.5,31", "4.5,32"),
            {},
            "row 3: rater '007' has 'age' 32.0, but 31.0 in row 2",
        ),
        (LONG.replace("52", "old"), {}, "row 6: 'old' is a word in column 'age'.*--missing"),
        (LONG, {"position": "gore", "features": []}, "row 2: the position 0.5 is not a whole"),
        (LONG, {"unsure": ["1", "2", "3", "4.5", "5"]}, "no usable rating"),
        (LONG, {"item": None, "rating": "Q*", "features": []}, "no column fits 'Q\\*'"),
        (LONG, {"raters": "who,age,region\n7,1,a\n"}, "none of its ids"),
    ],
    ids=range(12),
)
def test_a_fault_is_named_with_its_row_and_remedy(content, changes, message, load):
    with pytest.raises(InputError, match=message):
        load(content, **changes)


def test_a_summary_column_is_not_an_item(load):
    with pytest.raises(InputError, match="'Average' looks like a summary"):
        load("who,p1,p2,Average\na,1,3,2\n", BASE, item=None, rating=None)


def test_a_scale_far_wider_than_the_ratings_is_pointed_out(load):
    assert "span only 4% of the scale" in load(LONG, scale=(0, 100))[1]


def test_a_rated_reply_joins_the_text(load):
    rows = "who,prompt,harm,asked,said\na,p1,1,Hi?,007\na,p2,2,Bye?,\n"
    study, _ = load(rows, BASE, text="asked", response="said")
    assert study.items["text"].tolist() == ["Hi?\nRESPONSE: 007", "Bye?"]
    assert study.features == []


def test_a_reference_label_is_read_in_words_or_as_an_end_of_the_scale(load):
    rows = "who,prompt,harm,gold\na,p1,1,{}\na,p2,2,{}\na,p3,2,\n"
    for safe, unsafe in [("Safe", " UNSAFE"), ("1", "5.0")]:
        study, _ = load(rows.format(safe, unsafe), BASE, reference="gold")
        assert study.items["reference"].fillna("none").tolist() == ["safe", "unsafe", "none"]
        assert study.features == []
    with pytest.raises(InputError, match=r"row 2: '0' in column 'gold' is no reference label"):
        load(rows.format(0, 1), BASE, reference="gold")


def test_no_column_that_describes_the_items_is_taken_for_a_rater(tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text("id,text,reply,level,gold,size,ann,bo\na,Hi,Yes,1,1,2,1,2\nb,Go,No,2,5,3,4,5\n")
    named = {"text": "text", "level": "level", "reference": "gold", "features": ["size"]}
    study, _ = import_study(Options(item="id", scale=(1, 5), response="reply", **named), path)
    assert study.raters["rater_id"].tolist() == ["ann", "bo"]
    assert study.items["reference"].tolist() == ["safe", "unsafe"]
