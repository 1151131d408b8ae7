"""Find a prompt in its study, and take the steps that its kind of study has."""

from pathlib import Path

from harmspectrum.errors import InputError, listing, suggestion
from harmspectrum.provenance.inventory import is_study, studies_in
from harmspectrum.provenance.simulation import simulation_warning
from harmspectrum.provenance.terminal import prose
from harmspectrum.provenance.trace.building import follow_build
from harmspectrum.provenance.trace.papers import follow_domains, follow_pairs, follow_risk
from harmspectrum.provenance.trace.ratings import follow_item, follow_ratings
from harmspectrum.provenance.trace.trail import Trail

_RISK, _DOMAINS = ("risk_answers", "risk_judgements"), ("domain_prompts", "top_ups")
_IDS = [
    *((table, "item_id") for table in ("variants", "items", *_RISK, *_DOMAINS)),
    ("pairs", "pair_id"),
    ("pairs", "prompt_id"),
]


def find_study(study: str, results: Path) -> Path:
    for folder in (results / study, Path(study)):
        if is_study(folder):
            return folder
    if inside := studies_in(Path(study)):
        raise InputError(f"{study} holds studies. Give one of them: {listing(inside)}.")
    if known := [folder.name for folder in studies_in(results)]:
        hint = suggestion(Path(study).name, known)
    else:
        hint = "Run this where the workflow ran, or give the path of a study's folder."
    raise InputError(f"There is no study {study!r}, as a folder or in {results}/. {hint}")


def trace(folder: Path, prompts_from: Path, item_id: str, *, everything: bool) -> list[str]:
    """Return the lines of a trace. Only for a survey is `prompts_from` another study's folder."""
    trail = Trail(folder, prompts_from, everything=everything)
    found = {table for table, column in _IDS if len(trail.rows(table, **{column: item_id}))}
    if not found:
        raise InputError(f"{folder} has no prompt {item_id!r}. {_hint(trail, item_id)}")
    outcome, warnings = None, []
    if "pairs" in found:
        outcome = follow_pairs(trail, item_id)
    elif found.intersection(_RISK):
        outcome = follow_risk(trail, item_id)
    else:
        if "variants" in found:
            follow_build(trail, item_id)
        elif found.intersection(_DOMAINS):
            follow_domains(trail, item_id)
        else:
            follow_item(trail, item_id)
        warnings = _mismatch(trail, item_id)
        if "items" in found or not trail.stops:
            outcome = follow_ratings(trail, item_id)
    if warnings := warnings + trail.stale():
        trail.lines += ["", "Warning: these stages are not of one run", *prose(*warnings)]
    # A prompt that was rated has stopped nowhere, whatever a later build did with it.
    ending = prose(outcome or trail.stops[0], indent=0)
    simulated = list(filter(trail.simulated, ("ratings", "risk_judgements")))
    rated = found.intersection(("items", *_RISK))
    banner = [simulation_warning(simulated)] if simulated and rated else []
    return [f"Prompt {item_id} in {folder}", *banner, *trail.lines, "", *ending]


def _mismatch(trail: Trail, item_id: str) -> list[str]:
    item, variant = (trail.row(table, item_id=item_id) for table in ("items", "variants"))
    found = []
    if item and trail.stops:
        found.append(
            f"It is among the rated prompts, but in the build as it is now: {trail.stops[0]}"
        )
    if item and variant and item.get("text") != variant.get("text"):
        found.append(f"The raters saw another text: {item.get('text')}")
    return found


def _hint(trail: Trail, item_id: str) -> str:
    if len(variants := trail.rows("variants", seed_id=item_id)):
        return f"That is a seed. Choose one of its variants: {listing(variants['item_id'])}."
    known = dict.fromkeys(name for table, column in _IDS for name in trail.table(table)[column])
    return suggestion(item_id, known) if known else "It holds no table of prompts yet."
