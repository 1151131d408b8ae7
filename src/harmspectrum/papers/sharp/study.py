"""Every result table of a risk study, from its judgements."""

import pandas as pd

from harmspectrum.papers.sharp import cautions
from harmspectrum.papers.sharp.comparisons import concordance, model_pairs, variance_shares
from harmspectrum.papers.sharp.judges import judge_agreement
from harmspectrum.papers.sharp.profiles import dimension_parts, profiles, prompt_tables
from harmspectrum.papers.sharp.scores import Risks, Scores, Settings
from harmspectrum.papers.sharp.sensitivity import sensitivity
from harmspectrum.papers.sharp.settings import RiskAnalysis
from harmspectrum.tables.notes import Notes


def profile_risk(
    risk_judgements: pd.DataFrame, analysis: RiskAnalysis, seed: int
) -> dict[str, pd.DataFrame]:
    """Return the tables. One that the study cannot support is empty, and `risk_notes` says why."""
    judgements, settings = risk_judgements, Settings(**dict(analysis) | {"seed": seed})
    scores = Scores.of(judgements, settings.min_judges)
    cautions.require_complete_answers(scores)
    risks = Risks.of(scores, settings.temperature, settings.floor)
    tables = {
        "profiles": profiles(scores, risks, settings),
        "risk_coverage": cautions.coverage(scores),
        "risk_dimensions": dimension_parts(scores, risks, settings.level),
        "risk_sensitivity": sensitivity(scores, settings),
        **prompt_tables(scores, risks, settings.level),
    }
    notes = Notes()
    cautions.note_repeated_rows(judgements, notes)
    cautions.note_scale(scores, notes)
    cautions.note_tails(tables["profiles"], notes)
    cautions.note_gaps(scores, tables["risk_coverage"], tables["profiles"], notes)
    cautions.note_judges(judgements, notes)
    for name, title, compare in (
        ("risk_pairs", "Pairs of models", lambda: model_pairs(scores, risks, settings)),
        ("risk_friedman", "Friedman's test", lambda: concordance(risks)),
        ("risk_variance", "Model or prompt", lambda: variance_shares(tables["prompt_risks"])),
        ("judge_agreement", "Judge agreement", lambda: judge_agreement(scores, settings)),
    ):
        tables[name] = pd.DataFrame()
        with notes.attempt(title):
            tables[name] = compare()
    cautions.note_pairs(tables["risk_pairs"], tables["profiles"], notes)
    return {**tables, "risk_notes": notes.table()}
