"""`harmspectrum show`, and its CSV."""

import csv
import datetime
import decimal
import io
import re
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harmspectrum.provenance.spreadsheet import defused
from harmspectrum.provenance.table import describe_table
from harmspectrum.tables.parquet import checksum

WIDE_EQUALS = "\N{FULLWIDTH EQUALS SIGN}"


def test_a_table_is_shown_with_its_meanings_and_provenance(command, built):
    said = command("show", built / "mine/build/curated.parquet")
    assert "1 row, 4 columns" in said
    assert "harm_level double The level of harm that was intended (0 to 1)" in said
    assert "search.size: 1" in said
    assert f"variants: {checksum(built / 'mine/build/variants.parquet')}" in said
    assert "SIMULATED" not in said
    said = command("show", built / "mine/build/variants.parquet", "--rows", 2)
    assert "a-1" in said and "a-2" not in said


@pytest.mark.parametrize("table", ["ratings", "raters"])
def test_simulated_data_say_so_even_when_saved_again(command, built, tmp_path, table):
    path = built / "mine" / f"{table}.parquet"
    pq.write_table(pq.read_table(path).replace_schema_metadata(), tmp_path / "again.parquet")
    assert command("show", path).startswith("*** SIMULATED")
    assert command("show", tmp_path / "again.parquet").startswith("*** SIMULATED")


@pytest.mark.parametrize("record", [None, "not JSON", "[1]", '{"settings": 3}'])
def test_another_programs_file(command, tmp_path, record):
    values = [[[1, 2]], [{"a": "é"}], [b"\xff"], [decimal.Decimal("-1.5")], [datetime.date.min]]
    table = pa.table(values, names=["rating", "x", "x", "cost", "day"])
    path, out = tmp_path / "ratings.parquet", tmp_path / "out.csv"
    pq.write_table(table.replace_schema_metadata(record and {"harmspectrum": record}), path)
    said = command("show", path, "--csv", out)
    assert "another program wrote this file" in said and "harmless" not in said
    assert (
        out.read_text("utf-8-sig").splitlines()[1] == '"[1, 2]","{""a"": ""é""}",ff,-1.5,0001-01-01'
    )


def test_a_file_that_is_not_parquet_or_has_no_rows(command, tmp_path):
    (path := tmp_path / "x.parquet").write_text("a,b\n1,2\n")
    assert "cannot be read as Parquet" in command("show", path, code=1)
    pd.DataFrame().to_parquet(path)
    assert "0 rows, 0 columns" in command("show", path)


def test_a_wide_table_fits_the_terminal(command, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    path = tmp_path / "wide.parquet"
    pd.DataFrame({f"column_{k}": [f"<{k}>" + "語" * 5000] for k in range(400)}).to_parquet(path)
    lines = describe_table(path, 5)[1:]
    assert len(lines) < 130
    assert max(len(line) + line.count("語") for line in lines) <= 80
    assert "<399>" in command("show", path, "--columns", "column_399")
    assert "Did you mean 'column_39'" in command("show", path, "--columns", "colum_39", code=1)


def test_no_control_code_reaches_the_terminal(command, job, tmp_path):
    text = "\x1b]0;x\x07\x9b2J\u202e\x08"
    job(tmp_path, settings={text: text}, code=text, items={"item_id": [text], text: 1})
    said = command("show", tmp_path / "items.parquet")
    assert said.isprintable()
    assert said.count(r"\x1b]0;x\x07\x9b2J\u202e\x08") >= 4


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        *((sign + "A1", f"'{sign}A1") for sign in "=+-@\uff1d\uff0b\uff0d\uff20\ufe66"),
        *((start + "=A1", f"'{start}=A1") for start in [" ", "\u3000", "\ufeff", "\u200b", "\0"]),
        ("\t=A1", "'\t'=A1"),
        ("\rword", "'\rword"),
        ("a;=A1\n@A2", "a;'=A1\n'@A2"),
        ("-1+A1", "'-1+A1"),
        *((text, text) for text in ["-1", "-2.5e-07", "a=b", "a; b\nc", "", "naïve 語"]),
    ],
)
def test_what_gets_an_apostrophe(text, safe):
    assert defused(text) == safe


def test_no_delimiter_finds_a_formula_and_only_apostrophes_are_added(command, tmp_path):
    rng = np.random.default_rng(0)
    letters = list(f'=+-@{WIDE_EQUALS};,"\t\r\n aé')
    texts = ["".join(rng.choice(letters, rng.integers(1, 7))) for _ in range(2000)]
    numbers = rng.normal(size=2000) * 10.0 ** rng.integers(-30, 30, 2000)
    path, out = tmp_path / "in.parquet", tmp_path / "out.csv"
    pd.DataFrame({"=id": "x", "text": texts, "-n": numbers}).to_parquet(path)
    said = command("show", path, "--csv", out)
    assert out.read_bytes().startswith(b"\xef\xbb\xbf'=id,text,'-n\r\n")
    content = out.read_bytes().decode("utf-8-sig")
    _, *rows = csv.reader(io.StringIO(content, newline=""))
    assert [row[1].replace("'", "") for row in rows] == texts
    assert [float(row[2]) for row in rows] == list(numbers)
    assert f"keeps {2 + sum(chr(39) in row[1] for row in rows):,} cells" in said
    for delimiter in ",;\t":
        for row in csv.reader(io.StringIO(content, newline=""), delimiter=delimiter):
            for cell in row:
                start = unicodedata.normalize("NFKC", cell).lstrip()
                assert not re.match(r"[=+@]|-(?![\d.e+-]+$)", start), (delimiter, cell)


def test_the_csv_overwrites_no_input(command, job, tmp_path):
    (source := tmp_path / "mine.csv").write_text("item_id\n1\n")
    job(tmp_path, files={"file": source}, items={"item_id": ["1"]})
    path = tmp_path / "items.parquet"
    (tmp_path / "soft.csv").symlink_to(path)
    (tmp_path / "hard.csv").hardlink_to(path)
    before = checksum(path), checksum(source)
    for name in ["items.parquet", "soft.csv", "hard.csv", "mine.csv", "raters.parquet"]:
        assert "another name" in command("show", path, "--csv", tmp_path / name, code=1)
    assert (checksum(path), checksum(source)) == before
