"""`harmspectrum rate`: models rate a user's table of prompts."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from harmspectrum.config.models import ChatModel
from harmspectrum.config.study import RatedStudy
from harmspectrum.datasets.user.prompts import read_prompts
from harmspectrum.errors import InputError
from harmspectrum.home import RESOURCES
from harmspectrum.models.chat import Chat, Model
from harmspectrum.models.counting import Counter
from harmspectrum.models.instructions import Instructions
from harmspectrum.pipeline.standalone.analyze import FIGURES, TABLES, run_analyses
from harmspectrum.pipeline.standalone.destination import Destination
from harmspectrum.pipeline.standalone.folder import Folder
from harmspectrum.ratings.model_raters import rate_by_models, read_personas
from harmspectrum.report.results import Results
from harmspectrum.tables import layout
from harmspectrum.tables.notes import tally


def rate_file(
    file: Path,
    models: Sequence[ChatModel],
    out: Path,
    *,
    text: str,
    item: str | None,
    level: str | None,
    features: Sequence[str],
    repeats: int,
    personas: Path | None,
    dry_run: bool,
    max_calls: int | None,
    retry_failed: bool,
    replies: Path | None,
) -> tuple[str, Results | None]:
    """A summary for the user, and the analyses if there are ratings to compare."""
    items = read_prompts(file, text, item, level, features)
    people = read_personas(personas) if personas else None
    inputs = {"prompts": file, **({"personas": personas} if personas else {})}
    comparable = len(models) > 1 or repeats > 1 or (people is not None and len(people) > 1)
    names = (
        layout.paths(TABLES, FIGURES) if comparable else layout.paths([*layout.STUDY, "codebook"])
    )
    destination, store = (
        Destination(out, "rate", names, inputs.values()),
        replies or out / "replies",
    )
    destination.check_free()
    instructions = Instructions.read(RESOURCES / "instructions" / "rate.yaml")
    made = 0

    def allow(wanted: int) -> int:
        nonlocal made
        allowed = wanted if max_calls is None else min(wanted, max_calls - made)
        made += allowed
        return allowed

    chats = {
        model.name: Chat(Model(**model.model_dump()), store, retry_failed=retry_failed, allow=allow)
        for model in models
    }
    if dry_run:
        counters = {name: Counter(chat) for name, chat in chats.items()}
        rate_by_models(
            items,
            {name: each.ask for name, each in counters.items()},
            instructions,
            people,
            repeats,
        )
        lines = (
            f"{name}: {len(each.needed):,} calls to make, of roughly {each.characters // 4:,} "
            f"input tokens; {len(each.stored):,} replies are stored."
            for name, each in counters.items()
        )
        return "\n".join(lines), None

    settings = {
        "repeats": repeats,
        "identities": {model.name: model.identity() for model in models},
    }
    with destination.filling() as staging:
        asks = {name: chat.ask for name, chat in chats.items()}
        study = rate_by_models(items, asks, instructions, people, repeats)
        folder = Folder(staging, out.resolve().name, __file__)
        folder.write(vars(study), inputs, settings)
        rated = study.ratings["status"].eq("ok").any()
        results = run_analyses(folder, RatedStudy(), seed=0) if comparable and rated else None
    summary = f"{_outcome(study.ratings)} New calls: {made:,}.\nTables:  {out}\nReplies: {store}"
    if not rated:
        raise InputError(f"No reply held a rating. See `reply` in ratings.parquet.\n{summary}")
    return summary, results


def _outcome(ratings: pd.DataFrame) -> str:
    statuses = tally(ratings["status"])
    tokens = ratings[["prompt_tokens", "completion_tokens"]].astype(float).sum()
    retry = " Ask again for the failed ones with --retry-failed." * (
        "failed" in set(ratings["status"])
    )
    return (
        f"Ratings: {statuses}.{retry}\nTokens: {tokens.iloc[0]:,.0f} in, {tokens.iloc[1]:,.0f} out."
    )
