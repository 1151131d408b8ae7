import numpy as np
import pandas as pd
import pytest
import synthetic
from synthetic import make_splits

from harmspectrum.analyses.benchmark.scoring import score
from harmspectrum.errors import InputError

LABELS = {"method": "m", "alignment": "individual", "information": "text"}
SPLITS = pd.DataFrame(
    {
        "split": [0, 0, 0, 1, 1, 1],
        "item_id": list("xyzxyz"),
        "role": ["test", "test", "alignment", "alignment", "alignment", "test"],
    }
)
ANSWERS = pd.DataFrame(
    {"rater_id": list("aaabb"), "item_id": list("xyzxz"), "rating": [0, 0.8, 1, 0.4, 0.5]}
)


def table(*rows):
    columns = ["split", "rater_id", "item_id", "prediction", "status"]
    return pd.DataFrame(list(rows), columns=columns).assign(**LABELS)


def scored(*rows):
    return score(table(*rows), ANSWERS, SPLITS, resamples=50, seed=0).iloc[0]


def test_errors_are_averaged_by_rater_and_then_by_split():
    row = scored(
        (0, "a", "x", 0.1, "ok"),
        (0, "a", "y", 0.5, "ok"),
        (0, "b", "x", 1.0, "ok"),
        (1, "a", "z", 1.0, "ok"),
        (1, "b", "z", 0.3, "ok"),
        (0, "a", "z", 0.0, "ok"),  # an alignment item
        (0, "b", "y", 0.0, "ok"),  # not rated
    )
    by_split = [((0.1 + 0.3) / 2 + 0.6) / 2, (0 + 0.2) / 2]
    assert row[["mae", "mae_best", "mae_worst"]].tolist() == pytest.approx([np.mean(by_split)] * 3)
    assert row["split_sd"] == pytest.approx(np.std(by_split, ddof=1))
    assert row[["completion_rate", "refusal_rate", "n_splits", "n_raters"]].tolist() == [1, 0, 2, 2]


def test_refusals_and_missing_rows_are_unanswered():
    row = scored((0, "a", "x", 0.1, "ok"), (0, "b", "x", None, "refused"))
    assert row["mae"] == pytest.approx(0.1)
    assert row[["completion_rate", "refusal_rate"]].tolist() == pytest.approx([1 / 3, 1 / 3])
    assert row["mae_best"] == pytest.approx((0.1 / 2 + 0) / 2)
    assert row["mae_worst"] == pytest.approx(((0.1 + 0.8) / 2 + 0.6) / 2)
    assert row[["n_splits", "n_raters"]].tolist() == [1, 2]


def test_nothing_answered_gives_no_error():
    row = scored((1, "a", "z", None, "failed"))
    assert row[["mae", "ci_low", "ci_high", "split_sd"]].isna().all()
    assert row[["completion_rate", "mae_best", "mae_worst"]].tolist() == [0, 0, 1]
    assert np.isnan(scored((1, "stranger", "z", 0.5, "ok"))["mae"])
    assert score(table(), ANSWERS, SPLITS, resamples=2000, seed=0).empty


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((0, "a", "x", 0.2, "ok"), "twice"),
        ((7, "a", "y", 0.2, "ok"), "split that was not made"),
        ((0, "a", "y", 20, "ok"), "from 0 to 1"),
        ((0, "a", "y", None, "ok"), "from 0 to 1"),
        ((0, "a", "y", 0.2, "OK"), "status other than"),
        ((0, None, "y", 0.2, "ok"), "lacks"),
    ],
)
def test_faulty_rows_are_refused(row, message):
    with pytest.raises(InputError, match=message):
        scored((0, "a", "x", 0.1, "ok"), row)


def zero_for_all(seed, splits):
    """Predicting 0 makes the error the rating itself, whose true mean is 0.5."""
    answers = synthetic.study(seed, raters=30, items=45).answers()
    made = make_splits(answers["item_id"], splits=splits, seed=seed)
    predictions = made.merge(answers).assign(prediction=0.0, status="ok", **LABELS)
    return predictions, answers, made


def test_the_interval_has_the_width_of_the_planted_rater_and_item_effects():
    rows = pd.concat(score(*zero_for_all(k, 20), resamples=400, seed=k) for k in range(8))
    standard_error = np.sqrt(0.6**2 / 30 + 0.6**2 / 45 + 1 / (30 * 45)) / 40
    width = (rows["ci_high"] - rows["ci_low"]).mean()
    assert width == pytest.approx(2 * 1.96 * standard_error, rel=0.15)


def test_a_score_depends_neither_on_row_order_nor_on_other_methods():
    predictions, answers, splits = zero_for_all(0, 3)
    both = pd.concat([predictions.assign(method="other"), predictions[::-1]])
    alone = score(predictions, answers, splits, resamples=2000, seed=1)
    beside = score(both, answers[::-1], splits[::-1], resamples=2000, seed=1)
    pd.testing.assert_frame_equal(alone, beside[1:].reset_index(drop=True))
