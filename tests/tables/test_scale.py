import pandas as pd
import pytest

from harmspectrum.tables.scale import Scale, scale_of
from harmspectrum.tables.study import Study


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([0, 1], "binary"),
        ([0.25, 0.5], "binary"),
        ([0, 0.5, 1], "ordinal"),
        ([0, 0.25, 0.75, 1], "ordinal"),
        ([0, 0.33, 0.67, 1], "ordinal"),
        ([step / 10 for step in range(11)], "ordinal"),
        ([step / 20 for step in range(21)], "continuous"),
        ([0, 0.1, 1], "continuous"),
        ([0.5], "continuous"),
        ([], "continuous"),
    ],
)
def test_a_scale_is_told_from_its_usable_ratings(values, kind):
    ratings = pd.DataFrame({"rating": [*values, *values, None]})
    ratings["status"] = ["ok"] * 2 * len(values) + ["unsure"]
    steps = () if kind == "continuous" else tuple(values)
    assert scale_of(Study(pd.DataFrame(), pd.DataFrame(), ratings)) == Scale(kind, steps)
