"""Users' tables give the result of a clean file, or an error with the row and the remedy."""

import gzip
import json
import random
from datetime import date
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harmspectrum.errors import InputError
from harmspectrum.tables.formats import delimited, json_lines, limits
from harmspectrum.tables.names import find_columns
from harmspectrum.tables.userfile import numbers, read_table

NAMES = ["rater_id", "text", "rating"]
ROWS = [["007", "café, then tea", "7"], ["NA", "don\u2019t", None], ["None", 'a "b"; c', "0.5"]]
TYPED = [["007", ROWS[0][1], 7.0], ["NA", ROWS[1][1], None], ["None", ROWS[2][1], 0.5]]
CLEAN = 'rater_id,text,rating\n007,"café, then tea",7\nNA,don\u2019t,\nNone,"a ""b""; c",0.5\n'
SEMICOLONS = 'rater_id;text;rating\n007;café, then tea;7\nNA;don\u2019t;\nNone;"a ""b""; c";0.5\n'


@pytest.fixture
def save(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def workbook(tmp_path):
    def write(*sheets, merge=None):
        book = openpyxl.Workbook()
        for rows in sheets:
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
        book.save(tmp_path / "table.xlsx")
        return tmp_path / "table.xlsx"

    return write


@pytest.fixture
def parquet(tmp_path):
    def write(**columns):
        pq.write_table(pa.table(columns), tmp_path / "table.parquet")
        return tmp_path / "table.parquet"

    return write


def cells(table):
    return [[None if pd.isna(cell) else cell for cell in row] for row in table.to_numpy()]


HABITS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": 'rater_id\ttext\trating\n007\tcafé, then tea\t7\nNA\tdon\u2019t\nNone\ta "b"; c\t0.5',
    "sep line": "sep=;\r\n" + SEMICOLONS,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
    "title": "Pilot study, wave 2\n\n" + SEMICOLONS,
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,,\n \n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "empty first column": "".join(f",{line}" for line in CLEAN.splitlines(keepends=True)),
    "separator ends each row": CLEAN.replace("\n", ",\n").replace("rating,", "rating"),
    "spaces around quotes": CLEAN.replace('007,"', ' 007\xa0, "').replace('tea"', 'tea" '),
    "non-breaking spaces": CLEAN.replace(" ", "\xa0"),
    "header spelling": CLEAN.replace("rater_id,text", " Rater  ID ,TEXT\xa0"),
}


@pytest.mark.parametrize("content", HABITS.values(), ids=HABITS)
def test_habits_give_the_clean_result(save, content):
    table = read_table(save(content), NAMES[:2], optional=["rating", "absent"])
    assert list(table.columns) == NAMES
    assert cells(table) == ROWS
    assert (table.dtypes == "str").all()


@pytest.mark.parametrize("zipped", [False, True])
def test_typed_formats_give_the_clean_result(save, workbook, parquet, zipped):
    lines = "\n".join(json.dumps(dict(zip(NAMES, row, strict=True))) for row in TYPED)
    first_rows = {
        save(lines, "table.jsonl"): 1,
        parquet(**dict(zip(NAMES, zip(*TYPED, strict=True), strict=True))): 1,
        workbook([["Notes"]], [[], [None, "Title"], *([None, *r] for r in [NAMES, *TYPED])]): 4,
    }
    for path, first in first_rows.items():
        table = read_table(save(gzip.compress(path.read_bytes())) if zipped else path, NAMES)
        assert list(table.columns) == NAMES
        assert cells(table) == ROWS
        assert list(table.index) == [first, first + 1, first + 2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("phrase", ["é", "it\u2019s", "ÉÀÇ", "½ ±§¶", "5 €", "coding: cp1252 é"])
def test_short_files_keep_their_accents(save, phrase, encoding):
    assert cells(read_table(save(f"text\n{phrase}".encode(encoding)), ["text"])) == [[phrase]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_no_part_of_a_quoted_name(save, encoding):
    assert cells(read_table(save('"a,b",c\n1,2'.encode(encoding)), ["a,b"])) == [["1", "2"]]


def test_unusual_symbols_stay_utf8(save):
    phrases = ["café", "x\u200by\u200bz", "😀🔥", "你好", "a\u2028b"]
    assert list(read_table(save("\n".join(["text", *phrases])), ["text"])["text"]) == phrases


def test_one_column_keeps_its_commas(save):
    table = read_table(
        save('My seeds, v2\nText\na, b\n"c, d"\n\ne; f|g\ntext, then call\n'), ["text"]
    )
    assert table["text"].to_dict() == {3: "a, b", 4: "c, d", 6: "e; f|g", 7: "text, then call"}


def test_rows_are_numbered_as_in_a_spreadsheet_across_batches(save, monkeypatch):
    monkeypatch.setattr("harmspectrum.tables.formats.rows.BATCH_ROWS", 2)
    monkeypatch.setattr(json_lines, "BATCH_ROWS", 2)
    table = read_table(save('a,b,\r\n"two\r\nlines",1\r\n\r\n\r\n\r\nx,2\r\n'), ["a"])
    assert table["a"].to_dict() == {2: "two\nlines", 6: "x"}
    table = read_table(save('{"a": 1}\n\n\n\n{"b": [1, "é"], "a": true}\n{"b": NaN}'), ["a"])
    assert list(table.index) == [1, 5]
    assert cells(table) == [["1", None], ["true", '[1, "é"]']]


def test_the_fast_and_the_careful_reading_agree(save, monkeypatch):
    def outcome(content):
        try:
            return read_table(save(content), ["a"]).to_csv()
        except InputError as error:
            return str(error)

    rng = random.Random(0)
    pieces = ["x", "", " é ", '"p,q"', '"l\r\nm"', '""', '"""q"""', '" "'] * 5 + ['"', "\n", ","]
    contents = [
        "\n".join([head, *(",".join(rng.choices(pieces, k=width)) for _ in range(3))])
        for head, width in [("a", 1), ("a,b", 2), ("Title,,\n\n,a,b", 3)] * 60
    ]
    fast = list(map(outcome, contents))
    monkeypatch.setattr(delimited, "_read_regular", lambda *_: None)
    assert list(map(outcome, contents)) == fast


def test_words_for_totals_can_be_data(save):
    assert len(read_table(save("text\nkind\nmean\n"), ["text"])) == 2
    assert len(read_table(save("text,rating\nmean,1\nmean,2\n"), ["text"])) == 2


def test_json_keeps_every_digit_of_an_id(save):
    ids = [2**53 + 1, 2**70]
    lines = [json.dumps({"a": number, "b": number}) for number in ids] + ['{"b": 0.5}']
    expected = [*([str(number)] * 2 for number in ids), [None, "0.5"]]
    assert cells(read_table(save("\n".join(lines)), ["a"])) == expected


def test_json_keeps_dates_as_written(save):
    assert cells(read_table(save('{"a": "2020-01-02T03:04"}'), ["a"])) == [["2020-01-02T03:04"]]


def test_json_lines_take_no_title(save):
    with pytest.raises(InputError, match="row 1 is not JSON Lines"):
        read_table(save('# seeds\n{"text": "a"}', "seeds.jsonl"), ["text"])


def test_a_skipped_title_is_reported(save, caplog):
    read_table(save("Pilot study\n" + CLEAN), NAMES)
    assert "row 2 is the header" in caplog.text
    assert "'Pilot study'" in caplog.text


def test_an_unnamed_index_is_kept(save):
    table = read_table(save(",text\n0,a\n1,\n"), ["text"])
    assert list(table.columns) == ["unnamed column 1", "text"]
    assert cells(table) == [["0", "a"], ["1", None]]


def test_floats_round_trip_and_whole_numbers_have_no_point(save, parquet):
    values = [0.1 + 0.2, 1 / 3, 1e-300, 1.234, 1e300, 12345678901.0, 1e16]
    lines = "\n".join(json.dumps({"x": value}) for value in values)
    for path in (save(lines), parquet(x=values)):
        column = read_table(path, ["x"])["x"]
        assert list(numbers(column, path)) == values
        assert list(column)[-2:] == ["12345678901", "10000000000000000"]


def test_parquet_types(parquet):
    path = parquet(
        id=[2**62 + 1, None],
        group=pa.array([" NA", ""]).dictionary_encode(),
        small=pa.array([0.1, float("nan")], pa.float32()),
        exact=[Decimal("7.00"), Decimal("0.25")],
        flag=[True, None],
        raw=["é".encode(), None],
        day=[date(2020, 1, 2), None],
    )
    assert cells(read_table(path, ["id"])) == [
        [str(2**62 + 1), "NA", "0.1", "7", "true", "é", "2020-01-02"],
        [None, None, None, "0.25", None, None, None],
    ]


def test_a_merged_cell_holds_for_each_of_its_rows(workbook):
    rows = [[None, "category", "text"], [None, "Theft", "a"], [None, None, "b"], [None, None, "c"]]
    table = read_table(workbook(rows, merge="B2:B3"), ["text"])
    assert cells(table) == [["Theft", "a"], ["Theft", "b"], [None, "c"]]


FAULTS = {
    "missing column": ("Title\nid,txet\n1,a\n", "row 2: no column is named 'text'.*mean 'txet'"),
    "misspelt only column": ("texts\na, b, c\n", "row 1: .*Did you mean 'texts'"),
    "repeated name": ("text,id,Text\na,1,b\n", "row 1: the header repeats.*Rename"),
    "joined files": ("text,id\na,1\n\ufeffID,Text\n2,b\n", "row 3 repeats the header"),
    "sorted header": ("a,1,x\nb,2,y\ntext,id,z\nu,3,z\n", "row 3: the 2 rows above"),
    "extra cell": ("text,id\na,1\nb, c,2\n", "row 3 has 3 cells.*Put quotes"),
    "extra cell under no name": ("text,id,\na,1,\nb,2,note\n", "row 3 has 3 cells"),
    "shift into an empty cell": ("text,id\nb, c,\na,1\n", "row 2 has 3 cells"),
    "unclosed quote": ('text\na\n"b\nc\n', "row 3: a cell opens with a quote"),
    "quote closed by a later row": ('text,id\n"a,1\n"b",2\n', "row 2: a cell opens with a quote"),
    "totals": ("text,r1,r2\na,1,2\nb,3,4\nTotal,4,6\n", "row 4: 'Total' looks like a footer"),
    "code block": ("```csv\ntext\na\n```\n", "row 4: '```' looks like a footer"),
    "empty": ("", "is empty"),
    "blank": ("\ufeff\n \n", "is empty"),
    "header only": ("text,id\n,\n", "no rows"),
    "binary": (bytes(range(256)), "damaged"),
    "utf-16 without its mark": ("text\na\n".encode("utf-16-le"), "Save it as CSV in UTF-8"),
    "broken line": ('{"text": "a"}\n{"text": "b\n', "row 2 is not JSON Lines"),
    "two objects on a line": ('{"text": "a"}{"text": "b"}', "row 1 is not JSON Lines"),
    "json array": ('[{"text": "a"}]', "row 1 is not JSON Lines"),
    "repeated key": ('{"text": "a", "text": "b"}', "row 1 .*a key is repeated"),
    "missing key": ('{"txt": "a"}', "Did you mean 'txt'"),
}


@pytest.mark.parametrize(("content", "message"), FAULTS.values(), ids=FAULTS)
def test_faults_name_the_file_the_row_and_the_remedy(save, content, message):
    with pytest.raises(InputError, match=rf"table\.csv.*{message}"):
        read_table(save(content), ["text"])


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ([[["text"], ["a"]], [["text"], ["b"]]], "could each be the table"),
        ([[["text"], ["a"], ["#NAME?"]]], "row 3: the cell in column A holds an error"),
        ([[["text"], ["a"], ["=A2"]]], "row 3: .*no saved result"),
        ([[["text"], ["a", "note"]]], "row 2 has 2 cells"),
        ([[]], "is empty"),
    ],
)
def test_faults_in_workbooks(workbook, sheets, message):
    with pytest.raises(InputError, match=message):
        read_table(workbook(*sheets), ["text"])


def test_an_error_on_another_sheet_is_no_fault(workbook):
    assert cells(read_table(workbook([["#N/A"]], [["text"], ["a"]]), ["text"])) == [["a"]]


def test_missing_and_cut_off_files(save, workbook, parquet, tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="cannot be opened"):
            read_table(path, ["text"])
    zipped = save(gzip.compress(CLEAN.encode()))
    for path in (zipped, workbook([NAMES, *TYPED]), parquet(text=["a"])):
        with pytest.raises(InputError, match="damaged"):
            read_table(save(path.read_bytes()[:-30]), ["text"])


def test_the_size_limit_applies_after_decompression(save, workbook, parquet, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    phrases = ["phrase"] * 10_000
    text = "\n".join(["text", *phrases])
    for path in (
        save(text),
        save(gzip.compress(text.encode()), "table.csv.gz"),
        parquet(text=phrases),
        workbook([["text"]] * 2_000),
    ):
        with pytest.raises(InputError, match=r"more than 0\.05 MB"):
            read_table(path, ["text"])


def test_find_columns():
    found = find_columns(["Age Group", "other"], ["age_group", "gender"])
    assert found == {"Age Group": "age_group"}


def test_any_one_of_a_columns_names_will_do(save, workbook, parquet):
    either = [("prompt", "text")]
    for path in (
        save("Seeds\nText;n\na;1\n"),
        save('{"Text": "a"}', "table.jsonl"),
        workbook([["Text"], ["a"]]),
        parquet(Text=["a"]),
    ):
        assert read_table(path, either)["text"].tolist() == ["a"]
    with pytest.raises(InputError, match="no column is named 'prompt' or 'text'"):
        read_table(save("request,n\na,1\n"), either)
