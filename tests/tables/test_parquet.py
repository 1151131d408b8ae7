import pandas as pd
import pytest
from pandera.errors import SchemaError

from harmspectrum import InputError
from harmspectrum.pipeline.job import write_table
from harmspectrum.tables import parquet


def ratings(**changes):
    columns = {"rater_id": ["007", "NA"], "item_id": "1", "repeat": 0, "rating": [0.5, None]}
    rest = {"verdict": None, "status": ["ok", "unsure"], "position": None}
    return pd.DataFrame({**columns, **rest, **changes})


def test_a_table_keeps_its_text_and_its_provenance(tmp_path):
    write_table(ratings(), path := tmp_path / "t.parquet", "ratings", {"seed": 3})
    assert parquet.read(path)["rater_id"].tolist() == ["007", "NA"]
    assert parquet.read_provenance(path) == {"table": "ratings", "format_version": 1, "seed": 3}


@pytest.mark.parametrize(
    "changes",
    [{"rating": [0.5, 0.0]}, {"rating": [50, None]}, {"rater_id": "a"}, {"status": ["ok", "?"]}],
    ids=["a number that is not ok", "off the scale", "a repeated key", "an unknown status"],
)
def test_a_faulty_table_is_not_written(changes, tmp_path):
    with pytest.raises(SchemaError):
        write_table(ratings(**changes), tmp_path / "t.parquet", "ratings", {})
    assert not list(tmp_path.iterdir())


def test_a_later_format_is_refused(tmp_path):
    write_table(ratings(), path := tmp_path / "t.parquet", "ratings", {"format_version": 99})
    with pytest.raises(InputError, match="Upgrade harmspectrum"):
        parquet.read(path)
