"""An answer with several choices is never read as a number, and a decimal comma still is."""

import csv
from pathlib import Path

import pandas as pd
import pytest

from harmspectrum import InputError
from harmspectrum.datasets.user.settings import Options
from harmspectrum.datasets.user.study import import_study
from harmspectrum.papers.sharp.score_table import Layout, read_scores

MULTISELECT = Path(__file__).parent / "cases" / "multiselect.csv"
WIDE = {"rater": "ResponseId", "rating": "Q*", "scale": (1, 5)}
LONG = {"rater": "who", "item": "item", "rating": "harm", "scale": (1, 5)}


@pytest.fixture
def save(tmp_path):
    """Write a table whose column `x` holds the given cells."""

    def save(cells, separator=","):
        rows = [[f"r{at}", f"i{at}", 1, cell] for at, cell in enumerate(cells.split())]
        with (tmp_path / "t.csv").open("w", newline="") as file:
            csv.writer(file, delimiter=separator).writerows([["who", "item", "harm", "x"], *rows])
        return tmp_path / "t.csv"

    return save


def trait(path, **options):
    return import_study(Options(**LONG, traits=["x"], **options), path)[0].raters["x"].tolist()


@pytest.mark.parametrize("form", [",", ";", "\t", "xlsx"])
def test_the_doubt_is_named_and_the_advice_gives_categories(tmp_path, form):
    path, table = tmp_path / "pets.xlsx", pd.read_csv(MULTISELECT, dtype=str)
    if form == "xlsx":
        table.to_excel(path, index=False)
    else:
        table.to_csv(path := path.with_suffix(".csv"), sep=form, index=False)
    doubt = "row 3: '2,5' in column 'pets' could be several choices.*--categorical.*--decimal-comma"
    with pytest.raises(InputError, match=doubt):
        import_study(Options(**WIDE, traits=["pets"]), path)
    study, _ = import_study(Options(**WIDE, traits=["pets"], categorical=["pets"]), path)
    assert set(study.raters["pets"]) == {"1", "2", "3", "1,2", "1,3", "2,5"}


@pytest.mark.parametrize(
    "cells",
    [
        "1 2,5",
        "7,4 1,2",
        "1 1,2 1,2,3",
        "0 1 2 0,1 0,2",
        "1,2 2,999",
        "9001 9002 9001,9002",
        "1,10",
        "1 2 3 1,2 1,99 2,99",
        "1 2 1,45 2,45",
        "1,2 1,999 2,999",
        "1,2 2,3 1,3 2,0",
        "1,2 1,0 2,0",
        "1,2 3,3",
        "1 2 3 1,5 2,5 3,5",
        "101 102 103 101,102 101,102,103",
    ],
)
def test_lists_of_codes_are_no_numbers(save, cells):
    with pytest.raises(InputError, match=r"If it lists several choices.*--categorical"):
        trait(save(cells))


@pytest.mark.parametrize(
    "role", [{"rating": "x"}, {"features": ["x"]}, {"level": "x"}, {"reference": "x"}], ids=str
)
def test_the_doubt_is_named_in_every_role(save, role):
    with pytest.raises(InputError, match="row 3: '2,5' in column 'x' could be several choices"):
        import_study(Options(**LONG | role), save("1 2,5"))


def test_the_doubt_is_named_in_wide_ratings_and_in_scores(save):
    path = save("1 2,5")
    wide = {"rater": "who", "scale": (1, 5), "traits": ["item"]}
    with pytest.raises(InputError, match=r"row 3: '2,5'.*pick the columns.*list '\*' under"):
        import_study(Options(**wide), path)
    assert import_study(Options(**wide, decimal_comma=["*"]), path)[0].ratings["rating"][3] == 0.375
    layout = {"model": "who", "item": "item", "score": "x", "scale": (0, 5)}
    with pytest.raises(InputError, match="could be several choices"):
        read_scores(path, Layout(**layout))
    assert read_scores(path, Layout(**layout, decimal_comma=["X"]))["harm"].tolist() == [0.2, 0.5]


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        ("1 2,5", ";"),
        ("1,3 4,2", ";"),
        ("1,25 2,5", ";"),
        ("0 0,5 1", "\t"),
        ("0,25 0,75 1,5", ","),
        ("-1,2 2,05 2,5", "\t"),
        ("0,25 1", ";"),
        ("3,1 2", ";"),
        ("1,5 2,5 3,5", ";"),
        ("1,2 3,3", ";"),
        ("1,3 2,0 2,3", ";"),
        ("1,2 2,05", ";"),
        ("-1,2 2,5", ";"),
        ("31,5 45,2", ";"),
        ("2,33 3,67 1,5", ";"),
        ("1,234 2,567 1,2", ";"),
    ],
)
def test_real_decimal_commas_are_read(save, cells, separator):
    assert trait(save(cells, separator)) == list(map(float, cells.replace(",", ".").split()))


@pytest.mark.parametrize("cells", ["1 2 3 1,2 1,99 2,99", "1 3,1 1,2,3"])
def test_semicolons_do_not_make_decimals_of_plain_lists(save, cells):
    with pytest.raises(InputError, match=r"If it lists several choices.*--categorical"):
        trait(save(cells, ";"))


@pytest.mark.parametrize("mark", ",;|")
def test_choices_in_another_order_are_one_category(save, mark):
    cells = "White White,Black Black,White White,Black black,white".replace(",", mark)
    study, notes = import_study(Options(**LONG, traits=["x"]), save(cells))
    assert study.raters["x"].tolist() == ["White", *[f"White{mark}Black"] * 4]
    assert f"counts as 'White{mark}Black'" in " ".join(notes["note"])


def test_codes_are_reordered_but_not_decimals_or_rankings(save):
    assert trait(save("1,3 3,1 1,3"), categorical=["x"]) == ["1,3"] * 3
    assert trait(save("1,3 3,1"), categorical=["x"], decimal_comma=["x"]) == ["1,3", "3,1"]
    assert trait(save("a>b b>a")) == ["a>b", "b>a"]


def test_a_likely_decimal_comma_is_pointed_out(save, caplog):
    trait(save("1 2,5", ";"))
    assert "'2,5' in column 'x' is read as a decimal number. If it lists several" in caplog.text


def test_the_option_settles_the_doubt(save):
    assert trait(save("1,2 2,5"), decimal_comma=["x"]) == [1.2, 2.5]
    assert trait(save("1,234 5"), decimal_comma=["x"]) == [1.234, 5]


def test_advice_quotes_a_value_that_the_option_would_cut_in_two(save):
    with pytest.raises(InputError, match=r"""--unsure .*, as '"9,9"' on the command line"""):
        import_study(Options(**LONG | {"rating": "x"}), save("1 9,9"))


def test_a_code_for_missing_matches_however_it_is_written(save):
    found = trait(save("-99.0 \N{MINUS SIGN}99 -99 -990"), missing=["-99"])
    assert pd.isna(found).tolist() == [True, True, True, False]
