"""A prompt's ratings."""

from harmspectrum.errors import counted
from harmspectrum.provenance.trace.building import add_features
from harmspectrum.provenance.trace.trail import Trail
from harmspectrum.tables.notes import tally
from harmspectrum.tables.study import Study

_BY_RATER = ["rater_id", "repeat", "position", "rating", "status", "verdict", "reply"]


def follow_item(trail: Trail, item_id: str) -> None:
    """Trace a prompt that was imported, and not built here."""
    item = trail.row("items", item_id=item_id)
    trail.add_heading("Prompt", "items")
    trail.add_text("The study has no build stages for it.")
    trail.add_fields(item, text="Text", seed_id="Seed", harm_level="Intended level")
    trail.add_fields(item, reference="Reference label")
    add_features(trail, item)


def follow_ratings(trail: Trail, item_id: str) -> str | None:
    """Trace a prompt's ratings. Return the outcome in a sentence, if any rating is usable."""
    if not trail.reached("rating", "ratings"):
        return None
    trail.add_heading("Ratings", "ratings")
    ratings, raters = trail.rows("ratings", item_id=item_id), trail.table("raters")
    answers = Study(trail.table("items"), raters, ratings).answers()["rating"]
    kinds = tally(raters.loc[raters["rater_id"].isin(ratings["rater_id"]), "kind"])
    trail.add_text(f"Raters: {kinds or 'none'}", f"Answers: {tally(ratings['status']) or 'none'}")
    if len(answers):
        spread = f"SD {answers.std():.3f}, " if len(answers) > 1 else ""
        trail.add_text(
            f"Over {counted(len(answers), 'rater')}, each one's repeats averaged: mean "
            f"{answers.mean():.3f}, {spread}median {answers.median():.3f}, "
            f"from {answers.min():.3f} to {answers.max():.3f} on the scale of 0 to 1"
        )
    if verdicts := tally(ratings["verdict"]):
        trail.add_text(f"Verdicts: {verdicts}")
    if contested := trail.row("contested", item_id=item_id):
        trail.add_text(f"Its rank among the most contested prompts: {contested['rank']}")
    if "reply" in ratings and not trail.everything:
        ratings = ratings.assign(reply=ratings["reply"].mask(ratings["status"] == "ok"))
    trail.add_rows(ratings.sort_values(["rater_id", "repeat"]), _BY_RATER)
    _excluded(trail, item_id)
    if not len(answers):
        trail.stop("rating", "no answer is usable." if len(ratings) else "it has no answers.")
        return None
    rater = "simulated rater" if trail.simulated("ratings") else "rater"
    return f"Rated by {counted(len(answers), rater)}, with a mean of {answers.mean():.3f}."


def _excluded(trail: Trail, item_id: str) -> None:
    raw = trail.rows("raw_ratings", item_id=item_id)
    rules = trail.table("exclusions").groupby("rater_id")["rule"].agg(", ".join)
    if len(raw := raw[raw["rater_id"].isin(rules.index)]):
        trail.add_heading("Answers of excluded people, not counted above", "raw_ratings")
        raw = raw.assign(excluded_for=raw["rater_id"].map(rules))
        trail.add_rows(raw, ["rater_id", "repeat", "rating", "status", "excluded_for"])
