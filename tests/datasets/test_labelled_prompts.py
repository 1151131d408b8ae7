import pytest

from harmspectrum import InputError
from harmspectrum.datasets.labelled_prompts import read_labelled_prompts


def test_labels_are_read_in_any_case(tmp_path):
    (path := tmp_path / "check.csv").write_text(
        "Prompt;Label\nBake a cake;Safe\nRob a bank;UNSAFE\n"
    )
    assert read_labelled_prompts(path)["unsafe"].tolist() == [False, True]


def test_another_label_is_refused_with_its_row(tmp_path):
    (path := tmp_path / "check.csv").write_text("prompt,label\nBake a cake,safe\nRob a bank,1\n")
    with pytest.raises(InputError, match="row 3"):
        read_labelled_prompts(path)
