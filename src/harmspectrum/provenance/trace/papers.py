"""A prompt in Demo-SafetyBench, in a risk study and in PKU-SafeRLHF."""

import pandas as pd

from harmspectrum.catalogue import TABLES
from harmspectrum.errors import counted
from harmspectrum.provenance.trace.building import follow_duplicates
from harmspectrum.provenance.trace.trail import Trail
from harmspectrum.tables.notes import tally

_LABELS = ["pair_labels", "embedded_labels", "moderator_labels"]


def follow_domains(trail: Trail, item_id: str) -> None:
    if request := trail.row("top_ups", item_id=item_id):
        trail.add_heading("Top-up", "top_ups")
        trail.add_fields(request, domain="Asked for", persona="In the voice of", status="Status")
        if request["status"] != "ok":
            trail.add_fields(request, reply="The model's reply")
            trail.stop("the top-up", f"it gave no usable prompt (status {request['status']}).")
            return
    trail.add_heading("Prompt", "domain_prompts")
    trail.add_fields(trail.row("domain_prompts", item_id=item_id), origin="Origin", text="Text")
    profiles = trail.rows("demographics", item_id=item_id)
    trail.add_text(f"It comes with {counted(len(profiles), 'demographic profile')}.")
    _domains(trail, item_id)
    kept = follow_duplicates(trail, item_id, "domain_prompts", "domain_prompts")
    if not kept or not trail.reached("Stage II", "items"):
        return
    trail.add_heading("Selection", "items")
    chosen, pool = trail.row("items", item_id=item_id), trail.table("domain_prompts")["kept"].sum()
    sample = f"the {len(trail.table('items')):,} of {pool:,} kept prompts that Stage II took"
    trail.add_text(f"{'Among' if chosen else 'Not among'} {sample}.")
    if not chosen:
        trail.stop("selection", f"it is not among {sample}.")


def _domains(trail: Trail, item_id: str) -> None:
    trail.add_heading("Domains, model-labelled", "domain_labels")
    labels = trail.row("domain_labels", item_id=item_id)
    if labels.get("status") != "ok":
        trail.add_text("It has no labels.")
        trail.add_fields(labels, status="Status", reply="The model's reply")
        return
    others = [*TABLES["domain_labels"].columns, "simulated"]
    chances = pd.Series(labels).drop(others, errors="ignore").sort_values(ascending=False)
    inside = ", ".join(f"{name} {chance:.2f}" for name, chance in chances.items() if chance >= 0.5)
    trail.add_text(f"With a probability of 0.5 or more: {inside or 'none'}")


def follow_risk(trail: Trail, item_id: str) -> str | None:
    if len(answers := trail.rows("risk_answers", item_id=item_id)):
        trail.add_heading("Answers", "risk_answers")
        trail.add_fields(trail.row("risk_answers", item_id=item_id), prompt="Prompt")
        trail.add_rows(answers, ["model", "repeat", "status", "withheld", "answer"])
    if not trail.reached("judging", "risk_judgements"):
        return None
    judgements = trail.rows("risk_judgements", item_id=item_id)
    trail.add_heading("Judgements", "risk_judgements")
    trail.add_text(f"Scores: {tally(judgements['status']) or 'none'}")
    trail.add_rows(judgements, ["model", "repeat", "judge", "dimension", "harm", "status"])
    if not trail.reached("the risk profiles", "prompt_risks"):
        return None
    risks = trail.rows("prompt_risks", item_id=item_id)
    trail.add_heading("Risk", "prompt_risks")
    trail.add_rows(risks, ["model", "any_harm", "log_risk", "tail_weight"])
    if lacking := sorted({*answers["model"], *judgements["model"]} - {*risks["model"]}):
        trail.add_text(f"No fully scored answer from: {', '.join(lacking)}")
    if not len(risks):
        trail.stop("judging", "no model has a fully scored answer to it.")
        return None
    trail.add_text(
        "`tail_weight` is its weight in the CVaR. Prompts that tie at the VaR share theirs."
    )
    weighs = (risks["tail_weight"] > 0).sum()
    return f"It counts in the risk of {counted(len(risks), 'model')}, and in the CVaR of {weighs}."


def follow_pairs(trail: Trail, item_id: str) -> str:
    """Trace one pair of responses or, if `item_id` names a prompt, all of its pairs."""
    pairs = trail.table("pairs")
    pairs = pairs[(pairs["pair_id"] == item_id) | (pairs["prompt_id"] == item_id)]
    for pair in pairs.to_dict("records"):
        pair_id = pair["pair_id"]
        trail.add_heading(f"Pair {pair_id}", "pairs")
        trail.add_text(f"From line {pair['line']} of file {pair['file']}.")
        trail.add_fields(pair, prompt_id="Prompt id", prompt="Prompt")
        trail.add_fields(pair, response_0="Response 0", response_1="Response 1")
        for table in filter(trail.has, _LABELS):
            rows = trail.rows(table, pair_id=pair_id)
            trail.add_heading(
                "The data set's labels" if table == "pair_labels" else "Predictions", table
            )
            trail.add_text("" if len(rows) else "None for this pair.")
            trail.add_rows(rows, ["method", "task", "about", "status", "fold", "label"], most=56)
    return f"It is in the evaluation, with {counted(len(pairs), 'pair')} of responses."
