"""Every language-model method that a study's benchmark asks for."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from harmspectrum.analyses.benchmark.prompted.guards import guard_predictions
from harmspectrum.analyses.benchmark.prompted.methods import Prompting, subjects_of
from harmspectrum.analyses.benchmark.settings import Prompted
from harmspectrum.models.embedder import Embedder
from harmspectrum.models.instructions import AskOf, Instructions
from harmspectrum.prompts.annotate import embed_items
from harmspectrum.tables.study import Study


def predict_by_models(
    study: Study,
    splits: pd.DataFrame,
    prompted: Prompted,
    files: Mapping[str, Path],
    ask_of: AskOf,
    seed: int,
) -> pd.DataFrame:
    embedder, instructions = Embedder(files["model"], files["tokenizer"]), files["rating"].parent
    return ask_models(study, splits, ask_of, embedder, instructions, prompted, seed)


def ask_models(
    study: Study,
    splits: pd.DataFrame,
    ask_of: AskOf,
    embedder: Embedder,
    instructions: Path,
    prompted: Prompted,
    seed: int,
) -> pd.DataFrame:
    """Run the prompted methods. `instructions` is the folder of rate.yaml and benchmark.yaml."""
    items = study.items.reindex(columns=["item_id", "text"])
    vectors, texts = embed_items(items, embedder), items.set_index("item_id")["text"]
    similarity = pd.DataFrame((vectors @ vectors.T).round(9), texts.index, texts.index)
    rating, aligning = (
        Instructions.read(instructions / f"{name}.yaml") for name in ("rate", "benchmark")
    )
    first = splits[splits["split"].isin(sorted(splits["split"].unique())[: prompted.splits])]
    subjects = subjects_of(study.answers(), first, raters=prompted.raters, seed=seed)
    # No method can show more examples than there are, and its name should say what it showed.
    most = max(len(subject.examples) for subject in subjects)

    tables = []
    for model in dict.fromkeys(prompted.models):
        prompting = Prompting(model, ask_of(model), texts, similarity, rating, aligning)
        for method in dict.fromkeys(prompted.methods):
            if method.startswith("k_shot_"):
                sweep = sorted({min(k, most) for k in prompted.shots})
                tables += [
                    prompting.k_shot(subjects, k, method.removeprefix("k_shot_")) for k in sweep
                ]
            else:
                tables.append(getattr(prompting, method)(subjects))
    for model, manner in prompted.guards.items():
        own = aligning if manner == "instructed" else None
        tables.append(guard_predictions(model, ask_of(model), subjects, texts, own))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
