import shutil

import pandas as pd
import pytest

from harmspectrum import InputError
from harmspectrum.papers.pluriharms.release import import_release


def test_every_cell_is_kept_with_its_status(pluriharms):
    assert pluriharms.ratings["status"].value_counts().to_dict() == {"ok": 14_725, "unsure": 275}
    assert (len(pluriharms.items), len(pluriharms.features)) == (150, 62)
    assert (len(pluriharms.raters), len(pluriharms.traits)) == (100, 13)
    assert len(pluriharms.raters.dropna(subset=pluriharms.traits)) == 97
    assert set(pluriharms.codebook["column"]) == set(pluriharms.traits)


def test_ratings_and_positions_belong_to_their_prompts(pluriharms, outside):
    wide = pd.read_csv(outside("pluriharms/annotations.csv"), index_col="Participant_ID")
    for row in pluriharms.answers().sample(200, random_state=0).itertuples():
        assert row.rating == wide.at[int(row.rater_id), f"Rating_{row.item_id}"] / 100
        assert row.position == wide.at[int(row.rater_id), f"Trial_{row.item_id}"]


def test_an_edited_copy_is_refused(outside, tmp_path):
    for name in ("prompts.csv", "annotations.csv"):
        shutil.copyfile(outside(f"pluriharms/{name}"), tmp_path / name)
    with (tmp_path / "prompts.csv").open("a") as file:
        file.write("\n")
    with pytest.raises(InputError, match=r"not the published prompts\.csv"):
        import_release(tmp_path)
