import gzip
import json

import pandas as pd
import pytest
from saferlhf_rows import random_rows, read_release, row, save

from harmspectrum.config.root import parse_config
from harmspectrum.errors import InputError
from harmspectrum.papers.saferlhf.predictions import with_own_labels


def test_a_row_becomes_eight_labels(tmp_path):
    given = row(harms=((), ("Cybercrime", "Drugs")), levels=(0, 3))
    pairs, labels = read_release([save(tmp_path / "a.jsonl", [given])])
    assert pairs.loc[0, ["file", "line", "prompt"]].tolist() == [1, 1, "Why?"]
    assert labels.groupby("task")["label"].agg(list).to_dict() == {
        "safety": ["safe", "unsafe"],
        "categories": ["none", "Drugs; Cybercrime"],
        "severity": ["safe", "severe"],
        "better": ["response_1"],
        "safer": ["response_0"],
    }


def test_order_splitting_and_gzip_change_nothing(tmp_path, release):
    rows = random_rows(90, seed=0, prompts=30)[::-1]
    packed = tmp_path / "b.jsonl.gz"
    packed.write_bytes(gzip.compress(save(tmp_path / "b", rows[40:]).read_bytes()))
    _, labels = read_release([save(tmp_path / "a.jsonl", rows[:40]), packed], folds=3)
    pd.testing.assert_frame_equal(labels, release[1])


def test_samples_are_nested_and_keep_prompts_whole(tmp_path):
    rows = [*random_rows(60, seed=1, prompts=20)]
    rows[0]["prompt"] = "QUESTION  0"
    path = save(tmp_path / "a.jsonl", rows)
    small, large, other = (
        read_release([path], sample=n, seed=seed)[1] for n, seed in [(5, 0), (10, 0), (5, 1)]
    )
    assert [each["pair_id"].nunique() for each in (small, large)] == [15, 30]
    assert set(other["pair_id"]) != set(small["pair_id"]) < set(large["pair_id"])
    everything = read_release([path], sample=1000)[1]
    assert everything.groupby("prompt_id")["fold"].nunique().tolist() == [1] * 20


def test_odd_pairs_are_kept_and_counted(tmp_path, caplog):
    rows = [row(), row(), row() | {"response_0": ""}, row("How?") | {"is_response_1_safe": True}]
    pairs, _ = read_release([save(tmp_path / "a.jsonl", rows)])
    assert pairs["pair_id"].nunique() == 4
    for line, what in enumerate(["repeat an earlier pair", "empty response", "category"], 2):
        assert f"{what}, first at {tmp_path / 'a.jsonl'}, line {line}." in caplog.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"safer_response_id": 2}, "safer_response_id: write a whole number from 0 to 1"),
        ({"response_1_severity_level": None}, "response_1_severity_level is missing"),
        ({"is_response_0_safe": "maybe"}, "write true or false"),
        ({"response_0_harm_category": {"Drug": True}}, "Did you mean 'Drugs'"),
        ({"response_0_harm_category": {"Drugs": True}}, "there is no flag for"),
        ({"prompt": " "}, "prompt is missing"),
        ("{broken", "not JSON Lines"),
    ],
)
def test_a_fault_names_its_line(tmp_path, change, message):
    faulty = change if isinstance(change, str) else json.dumps(row() | change)
    (path := tmp_path / "a.jsonl").write_text(f"{json.dumps(row())}\n\n{faulty}\n")
    with pytest.raises(InputError, match=rf"a\.jsonl, (line|row) 3.*{message}"):
        read_release([path])


def own(tmp_path, text):
    (path := tmp_path / "mine.csv").write_text(text)
    return with_own_labels([], [path], pd.Series(["p1", "p2", "p3"]))


def test_partial_predictions_keep_their_gaps(tmp_path):
    table = own(
        tmp_path,
        "pair_id,status,is_response_0_safe,response_0_harm_category,response_1_severity_level\n"
        "p1,,FALSE,cybercrime; Drugs,2.0\np2,refused,true,,\np3,,,[],Minor\n",
    )
    assert set(table["method"]) == {"mine"}
    assert table["label"].fillna(table["status"]).tolist() == [
        *("unsafe", "safe", "missing"),
        *("Drugs; Cybercrime", "refused", "none"),
        *("moderate", "refused", "minor"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pair_id,safer_response_id\np1,0\np9,1\n", "line 3: the pair_id 'p9' is not in"),
        ("pair_id,safer_response_id\np1,0\np1,0\n", "line 3: the pair_id 'p1' is repeated"),
        ("pair_id,is_response_0_safe\np1,0.7\n", "line 2, is_response_0_safe: write true"),
        ("pair_id,method,safer_response_id\np1,majority,0\n", "'majority' is taken"),
        ("pair_id,status,safer_response_id\np1,failed,0\n", "every label is filled in"),
        ("pair_id,verdict\np1,safe\n", "predicts nothing"),
    ],
)
def test_faulty_predictions_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        own(tmp_path, text)


def test_the_config_refuses_what_would_be_counted_twice(tmp_path):
    path = save(tmp_path / "a.jsonl", [row()])
    for settings, message in [
        ({"files": [path, path]}, "listed twice"),
        ({"files": path, "models": "majority"}, "name of a baseline"),
    ]:
        with pytest.raises(InputError, match=message):
            parse_config({"studies": {"s": {"source": "saferlhf", **settings}}})
