"""The manifest, and `harmspectrum compare`."""

import hashlib
import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harmspectrum.pipeline import manifest
from harmspectrum.pipeline.manifest import write_manifest
from harmspectrum.provenance.values import differences


@pytest.fixture
def a(built, tmp_path):
    write_manifest(shutil.copytree(built, tmp_path / "a"))
    return tmp_path / "a"


@pytest.fixture
def b(a, tmp_path):
    return shutil.copytree(a, tmp_path / "b")


def recorded(folder):
    return json.loads((folder / "manifest.json").read_text())


def edit_rating(folder):
    """Change one number, and keep the provenance."""
    table = pq.read_table(path := folder / "mine/ratings.parquet")
    pq.write_table(table.set_column(3, "rating", pa.array([0.1, 0.3, 0.55, None])), path)


def test_the_manifest_lists_the_results_and_nothing_of_the_machine(a, b, tmp_path):
    for name in [
        "logs/items.parquet",
        "shards/items.parquet",
        "mine/.items.parquet",
        "mine/own.parquet",
    ]:
        (b / name).parent.mkdir(exist_ok=True)
        pd.DataFrame({"x": [1]}).to_parquet(b / name)
    write_manifest(b)
    assert (a / "manifest.json").read_bytes() == (b / "manifest.json").read_bytes()
    assert tmp_path.name not in (a / "manifest.json").read_text()

    (b / "downloads").mkdir()
    (b / "downloads/seeds.csv").write_text("lock")
    write_manifest(b)
    found = recorded(b)
    assert len(found["files"]) == 10 and "mine/figures/agreement.png" in found["files"]
    entry = found["files"]["mine/ratings.parquet"]
    assert entry["sha256"] == hashlib.sha256((b / "mine/ratings.parquet").read_bytes()).hexdigest()
    assert entry["rows"] == 4 and entry["provenance"]["simulated"]
    assert found["versions"][entry["versions"]]["pandas"] == pd.__version__
    sha256 = hashlib.sha256(b"lock").hexdigest()
    assert found["outside"] == [
        {"path": "downloads/seeds.csv", "read_as": ["file"], "sha256": sha256}
    ]


def test_importing_the_manifest_does_not_import_pandas():
    code = "import sys, harmspectrum.pipeline.manifest; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_unchanged_file_keeps_its_versions_and_new_ones_are_a_cause(command, a, b, monkeypatch):
    newer = manifest.versions() | {"numpy": "99"}
    monkeypatch.setattr(manifest, "versions", lambda: newer)
    edit_rating(b)
    write_manifest(b)
    found = recorded(b)
    renewed = [
        name for name, e in found["files"].items() if found["versions"][e["versions"]] == newer
    ]
    assert renewed == ["mine/ratings.parquet"]
    cause = f'Cause: Versions differ: numpy is "{np.__version__}" in A, "99" in B.'
    assert cause in command("compare", a, b, code=1)
    assert cause in command("compare", a / "mine", b / "mine", code=1)


def test_a_foreign_manifest_is_left_alone(command, a, b, caplog):
    (b / "manifest.json").write_text('{"name": "my web app"}')
    write_manifest(b)
    assert recorded(b) == {"name": "my web app"} and "No manifest was written" in caplog.text
    assert "is not a manifest" in command("compare", a, b, code=2)
    (b / "manifest.json").write_text('{"format_version": 99}')
    assert "Upgrade" in command("compare", a, b / "manifest.json", code=2)


def test_equal_runs(command, a, b):
    (b / "manifest.json").unlink()
    for pair in [(a, b), (a / "manifest.json", b), (a / "mine", b / "mine")]:
        assert "The same: 10 files" in command("compare", *pair)
    assert "no table in common" in command("compare", a, b / "mine", code=2)
    assert "holds no table" in command("compare", a, b / "mine/figures", code=2)


def test_a_setting_and_what_follows_from_it(command, build, a, b):
    build(b / "mine", chosen="a-1", size=2)
    write_manifest(b)
    cause = "First difference: curate (mine) Cause: Setting search.size is 1 in A, 2 in B."
    said = command("compare", a, b, code=1)
    assert f"{cause} mine/build/curated.parquet: 1 row only in A and 1 only in B." in said
    assert "What follows ratings (mine), after curated" in said and "figures (mine), after" in said
    assert (
        "4 with different data, 1 with the same data and different provenance, 5 identical" in said
    )
    assert "separate" not in said and "SIMULATED" in said
    by_manifests = command("compare", a / "manifest.json", b / "manifest.json", code=1)
    assert cause in by_manifests and "4 with different data, 1 with the same data" in by_manifests


def test_new_code_with_the_same_data_does_not_hide_a_later_cause(command, build, a, b):
    build(b / "mine", expand_code="c1")
    write_manifest(b)
    said = command("compare", a, b, code=1)
    assert "Same data, different provenance. Of 10 files in both: 0 with different data" in said
    assert "First difference: expand (mine) Cause: The code differs." in said
    build(b / "mine", expand_code="c1", chosen="a-1", size=2)
    write_manifest(b)
    said = command("compare", a, b, code=1)
    assert "First difference in the data: curate (mine) Cause: Setting search.size" in said


def test_an_outside_input(command, build, a, b):
    build(b / "mine", seeds="safe")
    write_manifest(b)
    said = command("compare", a, b, code=1)
    assert "First difference: seeds (mine) Cause: The outside input 'file' differs" in said
    assert "Values differ in 1 of 2 rows in both: text (1)." in said


def test_a_table_that_was_altered_after_its_manifest(command, a, b):
    edit_rating(b)
    said = command("compare", a, b, code=1)
    assert "ratings (mine) Cause: Altered in B after its manifest was written." in said
    gap = "Largest gap: 0.25 in rating, at rater_id r2, item_id a-0, repeat 0: 0.8 in A, 0.55 in B."
    assert gap in said
    assert "Altered in B" in command("compare", b / "manifest.json", b, code=1)
    assert "Altered or removed in A" in command("compare", b, b, code=1)
    write_manifest(b)
    assert "Cause: None on record." in command("compare", a, b, code=1)


def test_missing_damaged_and_resaved_files(command, a, b):
    (b / "mine/items.parquet").unlink()
    assert "Only in A mine/items.parquet" in command("compare", a, b, code=1)
    (b / "mine/raters.parquet").write_text("broken")
    path = b / "mine/build/seeds.parquet"
    pq.write_table(pq.read_table(path).replace_schema_metadata(), path, compression="gzip")
    write_manifest(b)
    said = command("compare", a, b, code=1)
    assert (
        "No provenance in B" in said and "raters.parquet: It is not readable Parquet in B" in said
    )
    assert "Same data, different provenance: mine/build/seeds.parquet" in said


def test_planted_differences_are_counted_whatever_the_order_of_rows():
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"id": np.arange(200).astype(str), "value": rng.normal(size=200)})
    x.loc[:9, "value"], x.loc[10, "value"] = np.nan, np.inf
    x = x.assign(n=pd.array([None, 1] * 100, "Int64"), word=[None, "a"] * 100)
    assert differences(x, x, ["id"]) == []
    assert differences(x, x[::-1], ["id"]) == ["The same rows, in another order."]
    y = x.assign(extra=1)
    y.loc[20:26, "value"] += np.arange(1, 8)
    y.loc[[0, 20], "n"] = 2
    only, rows, values, gap = differences(x, y[:-3].sample(frac=1, random_state=rng), ["id"])
    assert (only, rows) == ("Columns only in B: 'extra'.", "3 rows only in A and 0 only in B.")
    assert values == "Values differ in 8 of 197 rows in both: value (7), n (2)."
    assert gap.startswith("Largest gap: 7 in value, at id 26:")
