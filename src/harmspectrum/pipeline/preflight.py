"""What is checked before a run pays for its first call."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harmspectrum.errors import InputError, counted
from harmspectrum.pipeline.plan import Plan
from harmspectrum.prompts.settings import Curate


def check_seeds(plan: Plan, jobs: Iterable[Any]) -> None:
    """Refuse a run that calls a model, if a study's seeds cannot fill the set that it asks for.

    `jobs` are those that Snakemake is about to run. A study asks for a set when the run curates it,
    or when the run pays for its stages and its config gives `curate.size`.
    """
    pending = [(job.rule, job.wildcards.get("study")) for job in jobs]
    paying = {study for rule, study in pending if "model_jobs" in rule.resources}
    curated = {study for rule, study in pending if rule.name == "curate_pool"}
    for name in plan.with_source("build") if paying else ():
        study = plan.studies[name]
        if name in curated or (name in paying and "size" in study.curate.model_fields_set):
            seeds = study.seeds or Path(plan.resource("starter_seeds.csv"))
            try:
                check_seed_count(_usable_seeds(seeds, bool(study.expand.model)), study.curate)
            except InputError as error:
                raise InputError(f"Error in study {name!r}: {error} No call was made.") from None


def check_seed_count(seeds: int, curate: Curate) -> None:
    """Raise unless the set could be filled if every seed gave a usable variant at every level."""
    # Imported here, since Snakemake imports this module at its start.
    import numpy as np

    from harmspectrum.prompts.curation.quotas import LEVELS, check_supply, level_counts

    if (most := seeds * curate.max_per_seed) < curate.size:
        raise InputError(
            f"{counted(seeds, 'seed')} can give at most {counted(most, 'prompt')}, and "
            f"`curate.size` is {curate.size:,}. Add seeds, lower it, or raise "
            "`curate.max_per_seed`."
        )
    seed, level = np.divmod(np.arange(seeds * len(LEVELS)), len(LEVELS))
    check_supply(level, seed, level_counts(curate.size, curate.level_shares), curate.max_per_seed)


def _usable_seeds(path: Path, whole_prompts: bool) -> int:
    from harmspectrum.prompts.seed_prompts import read_seed_prompts
    from harmspectrum.prompts.seeds import read_seeds

    return int((read_seed_prompts if whole_prompts else read_seeds)(path)["text"].count())
