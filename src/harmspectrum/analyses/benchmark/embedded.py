"""Every method that needs no language model, run over the splits."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from harmspectrum.analyses.benchmark import feature_weights
from harmspectrum.analyses.benchmark.baselines import harm_levels, rater_medians
from harmspectrum.analyses.benchmark.kernels import Embed, linear, standardised, text_kernels
from harmspectrum.analyses.benchmark.personalised import VARIANTS, variants
from harmspectrum.analyses.benchmark.scoring import METHOD, PREDICTION_COLUMNS
from harmspectrum.analyses.benchmark.selection import blocks, cross_validate
from harmspectrum.errors import InputError
from harmspectrum.models.embedder import Embedder
from harmspectrum.progress import progress
from harmspectrum.stats.threads import one_thread
from harmspectrum.tables.study import Study

CHOICE_COLUMNS = [*METHOD, "split", "variant", "inner_mae", "weight"]
# Kernels and ratings are dense matrices, and every test rating gets a row for each method.
MOST_ITEMS = MOST_RATERS = 3000
MOST_TEST_RATINGS = 1_000_000

Method = tuple[str, str, str]
Result = tuple[Method, np.ndarray, pd.DataFrame | None]


@dataclass(frozen=True)
class _Clues:
    """What is known of the items without any rating."""

    level: np.ndarray | None
    features: np.ndarray | None
    kernels: dict[str, np.ndarray]  # by information setting


def predict_ratings(
    study: Study, splits: pd.DataFrame, model: Path, tokenizer: Path, anchors: Path, seed: int
) -> dict[str, pd.DataFrame]:
    embed = Embedder(model, tokenizer).embed
    predictions, choices = predict(study, splits, embed, anchors=anchors, seed=seed)
    return {"predictions": predictions, "choices": choices}


def predict(
    study: Study, splits: pd.DataFrame, embed: Embed | None, *, seed: int, anchors: Path
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a prediction of every test rating, and the choices made in each alignment set.

    `embed` gives a unit-length row for each text, as `Embedder.embed` does. Methods that need what
    the study lacks are left out, as is all use of the text when `embed` is None.
    """
    answers = study.answers()
    _check_size(answers, splits)
    table = answers.pivot(index="rater_id", columns="item_id", values="rating")
    ratings = table.to_numpy(float)
    predictions, choices = [], []
    with one_thread():
        # Items that nobody rated stay out, so that a large pool of them costs nothing.
        items = study.items.set_index("item_id").loc[table.columns]
        clues = _clues(items, study.features, embed, anchors)
        for split, roles in progress(splits.groupby("split"), "Predicting"):
            aligned, test = (
                np.flatnonzero(table.columns.isin(roles.loc[roles["role"] == role, "item_id"]))
                for role in ("alignment", "test")
            )
            if len(aligned) < 2:
                raise InputError(
                    f"Split {split} has ratings of {len(aligned)} alignment items, and the "
                    "benchmark needs at least 2. Lower the test share, or rate more items."
                )
            rater, item = np.nonzero(np.isfinite(ratings[:, test]))
            cells = pd.DataFrame(
                {
                    "split": split,
                    "rater_id": table.index[rater],
                    "item_id": table.columns[test[item]],
                }
            )
            for method, values, tried in _methods(ratings, aligned, test, clues, [seed, split]):
                labels = dict(zip(METHOD, method, strict=True))
                rows = cells.assign(**labels, prediction=values, status="ok")
                rows.loc[np.isnan(values), "status"] = "failed"
                predictions.append(rows[PREDICTION_COLUMNS])
                if tried is not None:
                    choices.append(tried.assign(**labels, split=split)[CHOICE_COLUMNS])
    return pd.concat(predictions, ignore_index=True), pd.concat(choices, ignore_index=True)


def _check_size(answers: pd.DataFrame, splits: pd.DataFrame) -> None:
    if answers.empty:
        raise InputError("The benchmark needs ratings, and this study has no usable one.")
    by_item = answers["item_id"].value_counts()
    tested = by_item.reindex(splits.loc[splits["role"] == "test", "item_id"]).sum()
    for what, count, most, remedy in (
        ("rated items", len(by_item), MOST_ITEMS, "a sample of the items"),
        ("raters", answers["rater_id"].nunique(), MOST_RATERS, "a sample of the raters"),
        ("test ratings over all splits", int(tested), MOST_TEST_RATINGS, "fewer splits"),
    ):
        if count > most:
            raise InputError(
                f"The benchmark takes at most {most:,} {what}, and this study has {count:,}. "
                f"Run it on {remedy}."
            )


def _clues(items: pd.DataFrame, features: list[str], embed: Embed | None, anchors: Path) -> _Clues:
    """Gather what is known of the items, without `harm_score`: it was fitted on PluriHarms."""
    level = harm_levels(items)
    level_column = standardised(items, [] if level is None else ["harm_level"])
    feature_columns = standardised(items, features)
    of_text = []
    if embed and "text" in items and items["text"].notna().any():
        of_text = text_kernels(items["text"].fillna("").tolist(), embed, pd.read_csv(anchors))
    of_features = [linear(x) for x in (level_column, feature_columns) if x.size]
    every = np.reshape(of_text + of_features, (-1, len(items), len(items)))
    kernels = {"text": every[: len(of_text)]} if of_text else {}
    kernels |= {"features": every} if of_features else {}
    x = np.hstack([level_column, feature_columns]) if feature_columns.size else None
    return _Clues(level, x, kernels | {"peers": every})


def _methods(
    ratings: np.ndarray, aligned: np.ndarray, test: np.ndarray, clues: _Clues, seed: list[int]
) -> Iterator[Result]:
    """Run each method. Only this function holds test ratings, and passes them only as `peers`."""
    known, wanted = ratings[:, aligned], np.isfinite(ratings[:, test])

    def cells(values: np.ndarray) -> np.ndarray:
        return np.broadcast_to(values, wanted.shape)[wanted]

    # The first three see nothing of a test item, and `text` is the least that a label can say.
    noise = np.random.default_rng([*seed, 1]).random(wanted.shape)
    yield ("random", "aggregated", "text"), cells(noise), None
    yield ("global_median", "aggregated", "text"), cells(np.nanmedian(known)), None
    yield ("rater_median", "individual", "text"), cells(rater_medians(known)), None
    if clues.level is not None:
        yield ("harm_level", "aggregated", "features"), cells(clues.level[test]), None

    if clues.features is not None:
        for fit in (feature_weights.individual, feature_weights.aggregated):
            values, errors = fit(known, clues.features[aligned], clues.features[test])
            names = [f"penalty_{penalty:g}" for penalty in feature_weights.PENALTIES]
            tried = _tried(names, errors, np.eye(len(errors))[errors.argmin()])
            yield ("feature_weights", fit.__name__, "features"), cells(values), tried

    for information, kernels in clues.kernels.items():
        peers = ratings[:, test] if information == "peers" else None
        errors, weights = cross_validate(
            known, kernels, aligned, np.random.default_rng([*seed, 2]), peers=peers is not None
        )
        guesses = variants(known, wanted, blocks(kernels, aligned, test), peers)
        tried = _tried([*VARIANTS, "blend"], errors, np.append(weights, np.nan))
        yield ("personalised", "individual", information), (weights @ guesses).clip(0, 1), tried
        yield (
            ("personalised", "aggregated", information),
            guesses[VARIANTS.index("consensus")],
            None,
        )


def _tried(names: list[str], errors: np.ndarray, weights: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"variant": names, "inner_mae": errors, "weight": weights})
