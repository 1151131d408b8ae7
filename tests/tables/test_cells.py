"""Numbers are read under one convention for a column, and never by a guess."""

from math import nan

import pandas as pd
import pytest

from harmspectrum.errors import InputError
from harmspectrum.tables.userfile import numbers, read_table


@pytest.fixture
def read(tmp_path):
    def column(spellings, separator="\t"):
        path = tmp_path / "ratings.csv"
        lines = [f"r{separator}{cell}" for cell in ["rating", *spellings]]
        path.write_text("\n".join(lines), encoding="utf-8")
        return numbers(read_table(path, ["rating"])["rating"], path)

    return column


@pytest.mark.parametrize(
    ("spellings", "values"),
    [
        (["1", "", "-2.5", "+.5", "1e-3", "007", "1"], [1, nan, -2.5, 0.5, 0.001, 7, 1]),
        (["0,5", "\N{MINUS SIGN}3", "1,5E+2"], [0.5, -3, 150]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1.234", "0,5"], [1234, 0.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1\xa0234,5", "1.234,5"], [1234.5, 1234.5]),
        (["0,123"], [0.123]),
        (["1.234"], [1.234]),
        (["", ""], [nan, nan]),
    ],
)
def test_spellings(read, spellings, values):
    expected = pd.Series(values, range(2, len(values) + 2), dtype=float, name="rating")
    pd.testing.assert_series_equal(read(spellings), expected, check_exact=True)


@pytest.mark.parametrize(
    "spelling",
    ["high", "NA", "nan", "inf", "-Infinity", "1e999", "50%", "1_0", "1,2,3", "4 5", "-"],
)
def test_what_is_not_a_finite_number(read, spelling):
    with pytest.raises(InputError, match=rf"ratings\.csv, row 4: '{spelling}' .*leave the cell"):
        read(["1", "1", spelling])


def test_a_comma_that_nothing_settles(read):
    with pytest.raises(InputError, match=r"row 3: '1,234' .* could mean 1\.234 or 1234\. Remove"):
        read(["5", "1,234"])


def test_a_point_is_in_doubt_only_among_semicolons(read):
    assert list(read(["1.234"], ",")) == [1.234]
    assert list(read(["1.234", "0.5"], ";")) == [1.234, 0.5]
    with pytest.raises(InputError, match=r"row 2: '1\.234' .* could mean"):
        read(["1.234"], ";")


def test_mixed_decimal_marks(read):
    with pytest.raises(InputError, match=r"row 3: '0,5' and row 2: '1\.5' .* mix"):
        read(["1.5", "0,5"])
