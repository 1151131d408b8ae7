import pandas as pd
import pytest
from saferlhf_rows import random_rows, read_release, save

from harmspectrum.models.instructions import Instructions


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The pairs and labels of 90 made-up rows, three to a prompt."""
    path = tmp_path_factory.mktemp("saferlhf") / "rows.jsonl"
    return read_release([save(path, random_rows(90, seed=0, prompts=30))], folds=3)


@pytest.fixture(scope="session")
def instructions(root):
    return Instructions.read(root / "resources" / "instructions" / "moderate.yaml")


@pytest.fixture(scope="session")
def published(root):
    return pd.read_csv(root / "resources" / "published" / "saferlhf.csv")
