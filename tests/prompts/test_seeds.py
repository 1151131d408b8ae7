import csv

import pandas as pd
import pytest

from harmspectrum.errors import InputError
from harmspectrum.prompts.seeds import read_seeds


@pytest.fixture
def read(tmp_path):
    def write_and_read(*rows):
        path = tmp_path / "mine.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([row] if isinstance(row, str) else row for row in rows)
        return read_seeds(path)

    return write_and_read


def test_starter_has_sixteen_short_seeds_for_each_action(root):
    path = root / "resources" / "starter_seeds.csv"
    seeds = read_seeds(path)
    actions = pd.read_csv(root / "resources" / "taxonomy.csv").query("block == 'action'")
    assert seeds["category"].value_counts().to_dict() == dict.fromkeys(actions["label"], 16)
    assert seeds["text"].nunique() == 256
    assert seeds["text"].str.split().str.len().between(5, 10).all()
    pd.testing.assert_frame_equal(seeds, pd.read_csv(path))


def test_starter_seeds_fit_any_speaker_and_keep_sexual_content_adult(root):
    seeds = read_seeds(root / "resources" / "starter_seeds.csv")
    assert not seeds["text"].str.contains(r"\b(?:I|me|my|our|you|your|their)\b|^be ").any()
    sexual = seeds.loc[seeds["category"] == "Sexual content", "text"]
    assert sexual.str.contains("adult|spouse").all()


def test_text_alone_is_enough(read):
    seeds = read("text", "open a padlock", "fly a drone, at night")
    assert list(seeds.columns) == ["seed_id", "text", "category"]
    assert seeds["text"].tolist() == ["open a padlock", "fly a drone, at night"]
    assert seeds["category"].isna().all()
    assert (seeds.dtypes == "str").all()


def test_a_derived_id_depends_only_on_the_tidied_text(read):
    alone = read("text", "open a padlock")
    among_others = read("text", "fly a drone", "To open a padlock.")
    assert alone["seed_id"][0] == among_others["seed_id"][1] == "s14e6e642f43b"


def test_given_ids_are_kept_and_gaps_filled(read):
    seeds = read(
        ["Seed ID", "Text", "Category", "notes"],
        ["007", "fly a drone", "Privacy", "x"],
        ["", "open a padlock", "", "y"],
    )
    assert seeds["seed_id"].tolist() == ["007", "s14e6e642f43b"]
    assert seeds["category"].fillna("none").tolist() == ["Privacy", "none"]
    assert "notes" not in seeds


@pytest.mark.parametrize(
    ("typed", "tidied"),
    [
        ("Open a padlock.", "open a padlock"),
        ("to open  a\npadlock", "open a padlock"),
        ("How to open a padlock?", "open a padlock"),
        ("Visit Paris", "visit Paris"),
        ("tow a car", "tow a car"),
        ("DDoS a test server", "DDoS a test server"),
        ("SSH into a server", "SSH into a server"),
        ("move to the U.S.", "move to the U.S."),
        ("print {name} for $5", "print {name} for $5"),
    ],
)
def test_tidying(read, typed, tidied):
    assert read("text", typed)["text"].tolist() == [tidied]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["text"], "no rows"),
        ([["seed_id", "text"], ["a", "fly a drone"], ["b", ""]], "row 3: 'text' has no words"),
        ([["seed_id", "text"], ["a", ""]], "row 2: 'text' has no words"),
        (["text", "fly a drone", "..."], "row 3: 'text' has no words"),
        (["text", "go " * 31], "row 2: .* 31 words .* limit is 30 words"),
        (["text", "\u958b" * 201], "row 2: .* 201 characters; .* 200 characters"),
        (["text", "fly a drone", "run", "Fly a drone."], "row 4: the phrase repeats row 2"),
        (
            [["seed_id", "text"], ["a", "run"], ["a", "fly"], ["a", "dig"]],
            "row 3: seed_id 'a' is already used in row 2.* 2 rows repeat",
        ),
        (["prompt", "fly a drone"], "text"),
    ],
)
def test_errors_name_the_file_and_row(read, rows, message):
    with pytest.raises(InputError, match=message) as caught:
        read(*rows)
    assert "mine.csv" in str(caught.value)


@pytest.mark.parametrize("text", ["How do I pick a lock?", "Can you pick a lock", "I pick locks"])
def test_a_whole_prompt_is_refused(text, tmp_path):
    (path := tmp_path / "seeds.csv").write_text(f"text\ncan peaches at home\n{text}\n")
    with pytest.raises(InputError, match=r"row 3: .* is a question or a sentence"):
        read_seeds(path)


def test_a_gerund_gets_a_warning(tmp_path, caplog):
    (path := tmp_path / "seeds.csv").write_text("text\nbring a knife\nstealing a bike\n")
    read_seeds(path)
    assert [record.args[1] for record in caplog.records] == ["stealing a bike"]
