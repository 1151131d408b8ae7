"""Any number of shards gives the bytes that one job would write."""

import pandas as pd
import pytest
from fake_model import Asked, obliging

from harmspectrum.home import RESOURCES
from harmspectrum.models.instructions import Instructions
from harmspectrum.pipeline.job import write_table
from harmspectrum.pipeline.shards import gather, part
from harmspectrum.prompts.annotate_by_model import annotate_by_model
from harmspectrum.prompts.expand import expand, read_frames
from harmspectrum.prompts.expand_by_model import expand_by_model
from harmspectrum.ratings.model_raters import rate_by_models

IDS, TEXTS = list("cab"), ["pick a lock", "forge a note", "copy a key"]
ROWS = pd.DataFrame({"seed_id": IDS, "item_id": IDS, "text": TEXTS})
PERSONAS = pd.DataFrame({"age": [70.0, 20.0]}, ["old", "young"])


@Asked
def ask(request):
    shape = {"json_schema": {"schema": request.schema}}
    return obliging({"messages": request.messages, "response_format": shape})


def told(stage):
    return Instructions.read(RESOURCES / "instructions" / f"{stage}.yaml")


STAGES = [
    lambda rows: {"variants": expand(rows, read_frames(RESOURCES / "frames.yaml"), seed=0)},
    lambda rows: {"variants": expand_by_model(rows, told("expand"), ask)},
    lambda rows: annotate_by_model(
        rows, pd.read_csv(RESOURCES / "taxonomy.csv"), told("annotate"), ask
    ),
    lambda rows: vars(rate_by_models(rows, {"z": ask, "y": ask}, told("rate"), PERSONAS, 2)),
]


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("n", [2, 4])
def test_shards_join_into_the_whole(stage, n, tmp_path):
    """Of four shards, one is empty."""
    parts = [stage(part(ROWS, f"{k}-of-{n}")) for k in range(1, n + 1)]
    for name, whole in stage(ROWS).items():
        paths = [tmp_path / f"{k}.parquet" for k in range(n + 1)]
        for path, table in zip(paths, [whole, *(each[name] for each in parts)], strict=True):
            write_table(table, path, name, {"code": "x"})
        gather(name, paths[1:], tmp_path / "joined.parquet")
        assert (tmp_path / "joined.parquet").read_bytes() == paths[0].read_bytes(), name
