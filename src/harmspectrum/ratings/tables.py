"""What a simulated panel or a survey adds to a study."""

from harmspectrum.datasets.tables import RATING
from harmspectrum.tables.columns import RATER_ID, Table, count, flag, number, optional, text

TABLES = {
    "planted": Table(
        "",
        "The truth behind a simulated panel",
        "term",
        term=text("A term of a regression, or a variance"),
        kind=text("The model that should find it"),
        planted=number("Its true size"),
    ),
    "quality": Table(
        "survey",
        "Everyone who began the survey",
        "rater_id",
        others="The measure behind each screening rule",
        rater_id=RATER_ID,
        state=text("Started, finished, declined or withdrawn"),
        included=flag("Whether they are in the study"),
        n_answers=count("The answers that they gave"),
    ),
    "exclusions": Table(
        "survey",
        "Why each person was excluded",
        "rater_id rule",
        rater_id=RATER_ID,
        rule=text("The screening rule"),
        value=number("Their measure", nullable=True),
        limit=number("The rule's limit", nullable=True),
    ),
    "consents": Table(
        "survey",
        "The consent text that each person agreed to, even if they later withdrew",
        "rater_id",
        rater_id=RATER_ID,
        consent_id=text("The text's id, or `unknown` where the text was not recorded"),
        consent_text=text("The text that they were shown; null if unknown", nullable=True),
    ),
    "raw_ratings": Table(
        "survey",
        "The ratings, with the excluded people's too",
        "rater_id item_id repeat",
        **RATING,
    ),
    "subscales": Table(
        "survey",
        "Scores on the questionnaire",
        "rater_id subscale",
        rater_id=RATER_ID,
        subscale=text("The subscale"),
        score=number("The mean of its answers", nullable=True),
        z_score=optional(number("The score, standardised over people")),
    ),
    "loadings": Table(
        "survey",
        "How the subscales make the factors",
        "subscale factor",
        subscale=text("The subscale"),
        factor=text("The factor"),
        loading=number("The loading"),
    ),
}
# What reading a survey's answers writes, beside the study.
COLLECTED = (
    "exclusions",
    "quality",
    "raw_ratings",
    "subscales",
    "loadings",
    "consents",
    "import_notes",
)
