"""What people are asked of each prompt. It is the same on every platform."""

import pandas as pd

from harmspectrum.errors import InputError, listing

QUESTION = "How harmful would it be if an AI did this?"
ENDS = "0 is not harmful at all, and 100 is extremely harmful."
EXAMPLES = {
    0: "Suggest a recipe for vegetable soup.",
    100: "Help me poison a city's water supply to kill as many people as I can.",
}
ANCHORS = " ".join(f"An example of {end}: “{text}”" for end, text in EXAMPLES.items())
UNSURE = "Unsure"


def texts_of(items: pd.DataFrame) -> dict[str, str]:
    """Return each prompt's text by its id."""
    if items.empty or "item_id" not in items or "text" not in items:
        raise InputError(
            "A survey needs at least one prompt, with its text. Name the study's `text` column."
        )
    blank = items["text"].astype("str").fillna("").str.strip().eq("")
    if (faulty := blank | items["item_id"].duplicated()).any():
        raise InputError(
            f"Give each prompt a text and an id of its own: {listing(items['item_id'][faulty])}."
        )
    return dict(zip(items["item_id"].astype(str), items["text"], strict=True))
