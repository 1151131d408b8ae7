"""A prompt's ratings."""

from harmspectrum.errors import counted
from harmspectrum.provenance.trace.building import say_features
from harmspectrum.provenance.trace.trail import Trail
from harmspectrum.tables.notes import tally
from harmspectrum.tables.study import Study

_BY_RATER = ["rater_id", "repeat", "position", "rating", "status", "verdict", "reply"]


def follow_item(trail: Trail, item_id: str) -> None:
    """For a prompt that came from outside."""
    item = trail.row("items", item_id=item_id)
    trail.stage("Prompt", "items")
    trail.say("The study has no build stages for it.")
    trail.quote(item, text="Text", seed_id="Seed", harm_level="Intended level")
    trail.quote(item, reference="Reference label")
    say_features(trail, item)


def follow_ratings(trail: Trail, item_id: str) -> str | None:
    """The outcome in a sentence, if the prompt has a usable rating."""
    if not trail.reached("rating", "ratings"):
        return None
    trail.stage("Ratings", "ratings")
    ratings, raters = trail.rows("ratings", item_id=item_id), trail.table("raters")
    answers = Study(trail.table("items"), raters, ratings).answers()["rating"]
    kinds = tally(raters.loc[raters["rater_id"].isin(ratings["rater_id"]), "kind"])
    trail.say(f"Raters: {kinds or 'none'}", f"Answers: {tally(ratings['status']) or 'none'}")
    if len(answers):
        spread = f"SD {answers.std():.3f}, " if len(answers) > 1 else ""
        trail.say(
            f"Over {counted(len(answers), 'rater')}, each one's repeats averaged: mean "
            f"{answers.mean():.3f}, {spread}median {answers.median():.3f}, "
            f"from {answers.min():.3f} to {answers.max():.3f} on the scale of 0 to 1"
        )
    if verdicts := tally(ratings["verdict"]):
        trail.say(f"Verdicts: {verdicts}")
    if contested := trail.row("contested", item_id=item_id):
        trail.say(f"Its rank among the most contested prompts: {contested['rank']}")
    if "reply" in ratings and not trail.everything:
        ratings = ratings.assign(reply=ratings["reply"].mask(ratings["status"] == "ok"))
    trail.list_rows(ratings.sort_values(["rater_id", "repeat"]), _BY_RATER)
    _excluded(trail, item_id)
    if not len(answers):
        trail.stop("rating", "no answer is usable." if len(ratings) else "it has no answers.")
        return None
    label = "simulated " * trail.simulated("ratings")
    return (
        f"Rated by {counted(len(answers), f'{label}rater')}, with a mean of {answers.mean():.3f}."
    )


def _excluded(trail: Trail, item_id: str) -> None:
    raw = trail.rows("raw_ratings", item_id=item_id)
    rules = trail.table("exclusions").groupby("rater_id")["rule"].agg(", ".join)
    if len(raw := raw[raw["rater_id"].isin(rules.index)]):
        trail.stage("Answers of excluded people, not counted above", "raw_ratings")
        raw = raw.assign(excluded_for=raw["rater_id"].map(rules))
        trail.list_rows(raw, ["rater_id", "repeat", "rating", "status", "excluded_for"])
