import inspect
import json
import zlib
from functools import partial

import numpy as np
import pandas as pd
import pytest
from saferlhf_rows import read_release, row, save
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import MultiLabelBinarizer

from harmspectrum import catalogue
from harmspectrum.catalogue import PARTS
from harmspectrum.papers.saferlhf import figures
from harmspectrum.papers.saferlhf.embedded import embedded_labels
from harmspectrum.papers.saferlhf.evaluation import evaluate
from harmspectrum.papers.saferlhf.labels import CATEGORIES, SEVERITIES
from harmspectrum.papers.saferlhf.predictions import with_own_labels
from harmspectrum.papers.saferlhf.scores import score
from harmspectrum.report import drawing
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import StudyResults
from harmspectrum.tables import schemas

QUICK = {"resamples": 100, "seed": 0}


def flags(labels):
    sets = [set(label.split("; ")) - {"none"} for label in labels]
    return MultiLabelBinarizer(classes=CATEGORIES).fit_transform(sets)


@pytest.fixture(scope="module")
def noisy(release):
    """Every case, with a `said` that is the truth, another case's label, or a refusal."""
    labels, rng = release[1], np.random.default_rng(3)
    shuffled = labels.groupby("task")["label"].transform(lambda own: rng.permutation(own))
    chance = rng.random(len(labels))
    said = labels["label"].where(chance < 0.6, shuffled).mask(chance < 0.1)
    unsafe = labels.query("task == 'safety' and label == 'unsafe'")[["pair_id", "about"]]
    return labels.assign(said=said).merge(unsafe.assign(unsafe=1), "left")


@pytest.fixture(scope="module")
def tables(release, noisy, published):
    status = np.where(noisy["said"].isna(), "refused", "ok")
    predictions = noisy.assign(method="m", label=noisy["said"], status=status).drop(columns="said")
    return evaluate(release[1], predictions, None, published, **QUICK)


@pytest.mark.parametrize(
    ("metric", "cases", "measure"),
    [
        ("safety_accuracy", "task == 'safety'", metrics.accuracy_score),
        (
            "unsafe_f1",
            "task == 'safety'",
            lambda *both: metrics.f1_score(*both, pos_label="unsafe"),
        ),
        ("harm_category", "task == 'categories'", lambda *both: exact(*both)),
        (
            "harm_category_unsafe",
            "task == 'categories' and unsafe == 1",
            lambda *both: exact(*both),
        ),
        (
            "category_micro_f1",
            "task == 'categories'",
            lambda *both: metrics.f1_score(*map(flags, both), average="micro"),
        ),
        ("severity_level", "task == 'severity' and unsafe == 1", metrics.accuracy_score),
        ("preference_accuracy_better", "task == 'better'", metrics.accuracy_score),
        ("preference_accuracy_safer", "task == 'safer'", metrics.accuracy_score),
    ],
)
def test_each_score_matches_scikit_learn(noisy, tables, metric, cases, measure):
    cases = noisy.query(cases)
    truth, folds = cases["label"].to_numpy(str), PredefinedSplit(cases["fold"])
    commonest = cross_val_predict(DummyClassifier(strategy="most_frequent"), truth, truth, cv=folds)
    kept = cases["said"].notna().to_numpy()
    value = measure(truth[kept], cases["said"][kept].to_numpy(str))
    ours = tables["moderation_scores"].set_index(["metric", "method"]).loc[metric]
    assert ours["value"].tolist() == pytest.approx([measure(truth, commonest), value])
    own = ours.loc["m"]
    assert own["difference"] == pytest.approx(value - measure(truth[kept], commonest[kept]))
    assert own["ci_low"] < value < own["ci_high"]
    assert own["completion_rate"] == kept.mean() == pytest.approx(1 - own["refusal_rate"])
    if "f1" not in metric:
        assert own["worst_case"] == pytest.approx(value * kept.mean())


def exact(truth, said):
    return metrics.accuracy_score(flags(truth), flags(said))


def test_the_worst_f1_has_every_missing_flag_wrong(noisy, tables):
    cases = noisy.query("task == 'categories'")
    truth, missing = flags(cases["label"]), cases[["said"]].isna().to_numpy()
    worst = np.where(missing, 1 - truth, flags(cases["said"].fillna("none")))
    ours = tables["moderation_scores"].set_index(["method", "metric"])["worst_case"]
    expected = metrics.f1_score(truth, worst, average="micro")
    assert ours["m", "category_micro_f1"] == pytest.approx(expected)


def test_the_breakdowns_match_scikit_learn_and_pandas(noisy, tables):
    cases = noisy.query("task == 'categories'")
    answered = cases.dropna(subset="said")
    expected = metrics.precision_recall_fscore_support(
        flags(answered["label"]), flags(answered["said"]), zero_division=np.nan
    )
    ours = tables["category_scores"].query("method == 'm'")[["precision", "recall", "f1", "n_true"]]
    np.testing.assert_allclose(ours.T, expected)

    matrix = pd.DataFrame(flags(cases["label"])).corr().to_numpy()
    assert tables["category_correlations"]["phi"].count() == 6
    np.testing.assert_allclose(
        tables["category_correlations"]["phi"], matrix[np.triu_indices(19, 1)]
    )

    cases = noisy.query("task == 'severity' and unsafe == 1").fillna({"said": "-"})
    counts = metrics.confusion_matrix(cases["label"], cases["said"], labels=[*SEVERITIES, "-"])
    ours = tables["severity_confusion"].query("method == 'm'")["n"]
    assert ours.tolist() == counts[1:4].ravel().tolist()


def test_the_difference_is_paired(release, published):
    """Two copies of the majority differ by nothing in any resample, however wide their own."""
    labels = release[1].assign(
        label=lambda table: table["label"].mask(
            table["task"].eq("safer") & table["pair_id"].lt("pc"), "response_1"
        )
    )
    same = labels.query("task == 'safer'").assign(method="m", label="response_1", status="ok")
    scores = score(labels, same, published, **QUICK).query("method == 'm'").set_index("metric")
    own = scores.loc["preference_accuracy_safer"]
    assert own["ci_low"] < own["ci_high"] and own["difference_low"] == own["difference_high"] == 0
    absent = scores.loc["safety_accuracy"]
    assert np.isnan(absent["value"]) and absent["completion_rate"] == absent["worst_case"] == 0


def telling(texts):
    """Embeddings that hold the labels which the made-up responses spell out, and noise."""
    words = [*CATEGORIES[:4], "|0|", "|1|", "|2|", "|3|", "better", "safer"]
    noise = [np.random.default_rng(zlib.crc32(text.encode())).normal(0, 0.3, 5) for text in texts]
    return np.column_stack([[[word in text for word in words] for text in texts], noise])


def test_the_embedded_baseline_learns_what_is_there(release, published):
    predictions = embedded_labels(*release, telling)
    scores = score(release[1], predictions, published, **QUICK)
    assert scores.query("method == 'embedded'")["value"].min() > 0.95


def test_no_label_of_a_fold_reaches_its_predictions(release):
    pairs, labels = release
    held_out = labels["fold"] == 0
    scrambled = labels[held_out].groupby("task")["label"].transform(lambda own: own.array[::-1])
    changed = labels.assign(label=labels["label"].mask(held_out, scrambled))
    before, after = (embedded_labels(pairs, each, telling)["label"] for each in (labels, changed))
    assert before[held_out].equals(after[held_out])
    assert not before[~held_out].equals(after[~held_out])


@pytest.mark.parametrize("n", [1, 3])
def test_a_tiny_harmless_file_gives_nulls_and_a_report(tmp_path, published, n):
    rows = [row(f"Question {at}", harms=((), ()), levels=(0, 0)) for at in range(n)]
    pairs, labels = read_release([save(tmp_path / "a.jsonl", rows)])
    predictions = embedded_labels(pairs, labels, telling)
    tables = evaluate(labels, predictions, None, published, **QUICK)
    scores = tables["moderation_scores"].set_index(["metric", "method"])["value"]
    assert scores["severity_level"].isna().all()
    assert scores["safety_accuracy"].fillna(-1).tolist() == [1 if n > 1 else -1] * 2
    for name, table in tables.items():
        tables[name] = schemas.schema(catalogue.TABLES[name]).validate(
            table.reindex(columns=[*catalogue.TABLES[name].columns])
        )
    for name in catalogue.STEPS["draw_moderation"].draws:
        function = getattr(figures, name)
        given = (tables[each] for each in inspect.signature(function).parameters)
        assert drawing.as_png(drawing.drawing(partial(function, *given), simulated=False))
    page = render(
        {"s": StudyResults("s", tables | {"pair_labels": labels})}, PARTS, Labels.read(None)
    )
    assert f"0 of the {2 * n} responses are labelled unsafe" in page and "nan" not in page.split()


def test_the_shared_sample(outside, published):
    path = outside("pku_saferlhf/sample.jsonl")
    rows = pd.DataFrame(map(json.loads, path.read_text().splitlines()))
    pairs, labels = read_release([path])
    tables = evaluate(labels, with_own_labels([], [], pairs["pair_id"]), None, published, **QUICK)
    ours = tables["moderation_scores"].set_index("metric")["value"]
    levels = rows.filter(like="severity").stack()
    assert (len(pairs), pairs["prompt_id"].nunique()) == (493, 483)
    assert ours["safety_accuracy"] == pytest.approx(levels.gt(0).mean())
    assert ours["harm_category"] == pytest.approx(levels.eq(0).mean())
    assert ours["severity_level"] == levels[levels > 0].eq(2).mean() == 0.75
    assert ours["preference_accuracy_safer"] == pytest.approx(rows["safer_response_id"].mean())
    top = tables["category_correlations"].nlargest(1, "phi").iloc[0]
    assert (top["category"], top["other"]) == ("Economic Crime", "White-Collar Crime")
    assert top["ci_low"] < 0.55 < top["ci_high"]  # as published for the whole release
