"""The study itself."""

from harmspectrum.tables.columns import (
    ITEM_ID,
    RATER_ID,
    RECEIPT,
    STATUS,
    Table,
    count,
    notes,
    number,
    optional,
    share,
    text,
)

RATING = {
    "rater_id": RATER_ID,
    "item_id": ITEM_ID,
    "repeat": count("Numbers a rater's ratings of one prompt, from 0"),
    "rating": share("From harmless to most harmful; null unless the status is ok", nullable=True),
    "verdict": text("Where one was asked for", "safe", "unsafe", nullable=True),
    "status": STATUS,
    "position": count("The place in that rater's order", nullable=True),
    **RECEIPT,
}

TABLES = {
    "items": Table(
        "",
        "The prompts",
        "item_id",
        others="Any other column is a feature",
        item_id=ITEM_ID,
        seed_id=optional(text("The seed that it was written from")),
        text=optional(text("What was rated")),
        harm_level=optional(number("The level of harm that was intended")),
        harm_score=optional(number("The annotator's score")),
        reference=optional(text("A label to hold the raters against", "safe", "unsafe")),
    ),
    "raters": Table(
        "",
        "The raters. A model under each persona is one of its own",
        "rater_id",
        others="Any other column is a trait",
        rater_id=RATER_ID,
        kind=text("What the rater is", "human", "model", "simulated"),
        model=text("The model's name in the config", nullable=True),
        persona=text("The persona that the model took", nullable=True),
    ),
    "ratings": Table("", "Every answer", "rater_id item_id repeat", **RATING),
    "codebook": Table(
        "",
        "The traits and features whose names do not say enough",
        "column",
        column=text("The trait or feature"),
        label=text("Its name in figures"),
        coding=text("What its values mean"),
        levels=optional(text("The word for each code, as a JSON object")),
    ),
    "import_notes": notes("", "the import"),
}
