"""A DataFrame gives the study that its CSV file gives, and is left as it was."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from harmspectrum import InputError, read_study, risk
from harmspectrum.tables.formats.frame import frame_as_file
from harmspectrum.tables.userfile import read_table

LONG = {"rater": "who", "item": "item", "rating": "harm", "scale": (1, 5)}
SCORES = {"model": "who", "item": "item", "score": "harm", "scale": (1, 5), "resamples": 100}
DAYS = pd.to_datetime(["2026-01-02", None, "2026-01-03"])
COLUMNS = {
    "nullable integers": pd.array([2**62 + 1, None, 3], "Int64"),
    "nullable floats": pd.array([0.1, None, 2.5], "Float64"),
    "small floats": np.array([0.1, np.nan, 2.5], "float32"),
    "half floats": np.array([0.5, np.nan, 2.5], "float16"),
    "nullable text": pd.array(["NA", None, " é "], "string"),
    "booleans": [True, False, True],
    "nullable booleans": pd.array([True, None, False], "boolean"),
    "arrow integers": pd.array([2**62 + 1, None, 3], pd.ArrowDtype(pa.int64())),
    "arrow floats": pd.array([0.5, None, 2.5], pd.ArrowDtype(pa.float64())),
    "categories": pd.Categorical(["b", None, "a"], ["unused", "b", "a"]),
    "categories of integers": pd.Categorical([1, None, 3]),
    "categories of dates": pd.Categorical(DAYS),
    "no categories": pd.Categorical([None] * 3),
    "bins": pd.cut([1, np.nan, 9], [0, 5, 10]),
    "mixed": np.array([1, "Unsure", 2.5], object),
    "mixed with booleans": np.array([True, 1, np.False_], object),
    "gaps": np.array([pd.NA, pd.NaT, None], object),
    "other objects": pd.Series([Decimal("1.50"), date(2026, 1, 2), ["a", "b"]]),
    "dates": DAYS,
    "times": DAYS + pd.Timedelta("90min"),
    "zoned times": DAYS.tz_localize("UTC"),
    "periods": DAYS.to_period("M"),
    "durations": DAYS - DAYS[0],
    "sparse": pd.arrays.SparseArray([0.5, np.nan, 2.5]),
    "complex": [1j, 2j, 3j],
}


@pytest.fixture
def ratings():
    return pd.DataFrame({"who": list("aabb"), "item": [1, 2, 1, 2], "harm": [1, 5, 2, 4]})


@pytest.fixture
def assert_reads_as(tmp_path):
    def check(frame, text, **options):
        (tmp_path / "t.csv").write_text(text)
        before = frame.copy()
        found, expected = read_study(frame, **options), read_study(tmp_path / "t.csv", **options)
        for name in ("ratings", "raters", "items"):
            pd.testing.assert_frame_equal(getattr(found, name), getattr(expected, name))
        pd.testing.assert_frame_equal(frame, before)
        assert not frame.attrs

    return check


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_cells_are_those_of_the_csv_file(tmp_path, column):
    frame = pd.DataFrame({"id": list("abc"), "x": column})
    frame.to_csv(tmp_path / "t.csv", index=False)
    found, expected = (
        read_table(file, ["x"]).reset_index(drop=True)
        for file in (frame_as_file(frame, "the DataFrame"), tmp_path / "t.csv")
    )
    pd.testing.assert_frame_equal(found, expected)


def test_a_study_of_awkward_types(assert_reads_as, ratings):
    frame = ratings.astype({"who": "category"}).assign(
        item=[*DAYS.dropna()] * 2,
        harm=[1, "Unsure", 2.5, None],
        parent=[True, True, False, False],
        age=pd.array([30, 30, None, None], "Int64"),
    )
    options = LONG | {"traits": ["parent", "age"], "unsure": ["Unsure"]}
    assert_reads_as(frame.set_axis([9, 9, 0, 1]), frame.to_csv(index=False), **options)


@pytest.mark.parametrize("dtype", [float, "Float64", object, "category"])
def test_ids_that_a_gap_made_floats_are_whole_again(ratings, dtype):
    frame = ratings.reindex(range(5)).astype({"item": dtype})
    assert read_table(frame_as_file(frame, "x"), ["item"])["item"].tolist() == list("1212")


def test_named_levels_of_the_index_are_columns(assert_reads_as, ratings):
    frame = ratings.set_index(["who", "item"])
    assert_reads_as(frame, frame.to_csv(), **LONG)
    assert_reads_as(ratings.set_index("who", drop=False), frame.to_csv(), **LONG)


def test_columns_named_by_integers_or_by_levels(assert_reads_as, ratings):
    wide = ratings.pivot(index="who", columns="item")
    assert_reads_as(wide["harm"], wide["harm"].to_csv(), rater="who", scale=(1, 5))
    options = {"rater": "who", "rating": "harm_*", "scale": (1, 5)}
    assert_reads_as(wide.reset_index(), "who,harm_1,harm_2\na,1,5\nb,2,4", **options)
    numbered = ratings.set_axis(range(3), axis=1)
    assert_reads_as(numbered, numbered.to_csv(index=False), rater=0, item=1, rating=2, scale=(1, 5))


def test_scores_give_the_profiles_of_their_csv_file(tmp_path, ratings):
    frame = ratings.astype({"who": "category", "harm": "Int64"}).set_index(["who", "item"])
    frame.to_csv(tmp_path / "t.csv")
    before = frame.copy()
    found, expected = (risk(each, **SCORES)["profiles"] for each in (frame, tmp_path / "t.csv"))
    pd.testing.assert_frame_equal(found, expected)
    pd.testing.assert_frame_equal(frame, before)


FAULTS = {
    "no columns": (lambda frame: pd.DataFrame(), "has no columns"),
    "no rows": (lambda frame: frame.head(0), "no rows"),
    "only gaps": (lambda frame: frame.mask(frame.notna()), "no rows"),
    "a name twice": (lambda frame: frame[["who", "item", "harm", "harm"]], "repeats a name"),
    "a level twice": (lambda frame: frame.set_index(["who", "who"]), "repeats a name"),
    "no names": (lambda frame: frame.set_axis([None] * 3, axis=1), "no column is named 'who'"),
    "a gap in an id": (lambda frame: frame.assign(item=[1, np.nan, 1, 2]), "row 2 has no 'item'"),
    "infinity": (lambda frame: frame.assign(harm=[1, np.inf, 1, 2]), "row 2: 'inf'"),
    "booleans": (lambda frame: frame.assign(harm=True), "row 1: 'True'"),
    "a list": (lambda frame: frame.assign(harm=[1, [2, 5], 1, 2]), r"row 2: '\[2, 5\]'"),
    "broken text": (
        lambda frame: frame.assign(who=pd.Series(["\ud800"] * 4, dtype=object)),
        "broken text",
    ),
}


@pytest.mark.parametrize(("spoil", "message"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_an_input_error(ratings, spoil, message):
    for call, options in ((read_study, LONG), (risk, SCORES)):
        with pytest.raises(InputError, match=f"the DataFrame.*{message}"):
            call(spoil(ratings), **options)
