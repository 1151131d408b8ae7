"""`harmspectrum rate`: models rate a user's table of prompts."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from harmspectrum import catalogue
from harmspectrum.analyses.study_settings import RatedStudy
from harmspectrum.config.root import Config
from harmspectrum.datasets.user.prompts import read_prompts
from harmspectrum.declarations.steps import STUDY
from harmspectrum.errors import InputError
from harmspectrum.home import RESOURCES
from harmspectrum.models.chat import Chat
from harmspectrum.models.counting import CallCounter
from harmspectrum.models.instructions import Instructions
from harmspectrum.models.settings import ChatModel
from harmspectrum.pipeline.destination import Destination
from harmspectrum.pipeline.digest import code_digest, module_file
from harmspectrum.pipeline.job import Job
from harmspectrum.pipeline.workspace import Workspace, choose_steps
from harmspectrum.ratings.model_raters import rate_by_models, read_personas
from harmspectrum.tables.memory import MemoryFile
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
) -> tuple[str, Workspace | None]:
    """Return a summary for the user, and the analyses if there are ratings to compare."""
    items = read_prompts(file, text, item, level, features)
    people = read_personas(personas) if personas else None
    inputs = {"prompts": file, **({"personas": personas} if personas else {})}
    comparable = len(models) > 1 or repeats > 1 or (people is not None and len(people) > 1)
    steps, written = choose_steps(RatedStudy()) if comparable else [], (*STUDY, "codebook")
    destination = Destination(out, "rate", catalogue.paths(Path(), written, steps), inputs.values())
    store = replies or out / "replies"
    destination.check_free()
    instructions = Instructions.read(RESOURCES / "instructions" / "rate.yaml")
    made = 0

    def allow(wanted: int) -> int:
        nonlocal made
        allowed = wanted if max_calls is None else min(wanted, max_calls - made)
        made += allowed
        return allowed

    chats = {
        model.name: Chat(model, store, retry_failed=retry_failed, allow=allow) for model in models
    }
    if dry_run:
        counters = {name: CallCounter(chat) for name, chat in chats.items()}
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
        files = {name: MemoryFile(catalogue.table_path(Path(), name)) for name in written}
        code = code_digest([module_file(rate_by_models.__module__)])
        Job(inputs, files, settings, code).write_study(study)
        rated = study.ratings["status"].eq("ok").any()
        workspace = Workspace(RatedStudy(), Config(), files.values())
        workspace.finish(steps if rated else [], staging, destination.name)
    summary = f"{_outcome(study.ratings)} New calls: {made:,}.\nTables:  {out}\nReplies: {store}"
    if not rated:
        raise InputError(f"No reply held a rating. See `reply` in ratings.parquet.\n{summary}")
    return summary, workspace if comparable else None


def _outcome(ratings: pd.DataFrame) -> str:
    statuses = tally(ratings["status"])
    tokens = ratings[["prompt_tokens", "completion_tokens"]].astype(float).sum()
    failed = ratings["status"].eq("failed").any()
    retry = " Ask again for the failed ones with --retry-failed." if failed else ""
    return (
        f"Ratings: {statuses}.{retry}\nTokens: {tokens.iloc[0]:,.0f} in, {tokens.iloc[1]:,.0f} out."
    )
