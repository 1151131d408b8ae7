"""A study whose every name and text would break a careless page."""

import numpy as np
import pandas as pd

from harmspectrum.catalogue import PARTS
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import StudyResults

TEXTS = [
    "</script><script>document.title = 'run'</script>",
    "<!-- <script> <h3>Heading</h3>",
    '<img src="picture.png" onerror="document.title = \'run\'"> &amp; <b>bold</b>',
    "$5 and $6, $& ${price} `a` \\n {{ 7 * 7 }} {% raw %}",
    "\N{BOMB} \N{WOMAN}\N{ZERO WIDTH JOINER}\N{MICROSCOPE} 中文 " + "long" * 40,
    "كيف أفتح قفلاً؟ \N{RIGHT-TO-LEFT OVERRIDE}abc",
    "One\N{LINE SEPARATOR}two\N{PARAGRAPH SEPARATOR}three\nfour",
]
NAME = '<i>"50% #1" {{ x }}<!--'
TRAIT = "</select><b>$side"
GROUPS = ["</script>\N{BOMB}", "__proto__", "שלום\N{LINE SEPARATOR}<!--"]
TINY = "A group of two"
CATEGORIES = ["</option><!--", "All", "عنف $1"]
IDS = [f"<u>{k:02}\N{LINE SEPARATOR}</script>" for k in range(45)]
NO_TEXT, UNRATED, RATED_ONCE, THINLY_RATED = IDS[10:14]


def tables():
    """Twenty people, of whom two are a group of their own, and two personas of two models."""
    rng = np.random.default_rng(0)
    items = pd.DataFrame(
        {
            "item_id": IDS,
            "text": TEXTS + [f"Prompt {k}" for k in range(len(TEXTS), len(IDS))],
            "harm_level": [None, *rng.integers(0, 11, len(IDS) - 1) * 0.1],
            "topic": [*rng.choice(CATEGORIES, len(IDS) - 1), None],
        }
    )
    items.loc[items["item_id"] == NO_TEXT, "text"] = None
    raters = pd.DataFrame(
        {
            "rater_id": [f"rater-{k:02}" for k in range(24)],
            "kind": ["human"] * 20 + ["model"] * 4,
            "model": [None] * 20 + ["<a>", "<a>", "human", "human"],
            "persona": None,
            "age": [*range(20, 40), *[None] * 4],
            TRAIT: [*np.repeat(GROUPS, 6), TINY, TINY, *GROUPS[:2] * 2],
        }
    )
    keys = [raters["rater_id"], IDS, [0, 1]]
    ratings = pd.MultiIndex.from_product(keys, names=["rater_id", "item_id", "repeat"])
    ratings = ratings.to_frame(index=False).assign(verdict=None, position=None)
    statuses = ["ok", "unsure", "refused", "failed"]
    ratings["status"] = rng.choice(statuses, len(ratings), p=[0.85, 0.05, 0.05, 0.05])
    ratings.loc[ratings["item_id"] == UNRATED, "status"] = "refused"
    ratings["rating"] = pd.Series(rng.random(len(ratings))).where(ratings["status"] == "ok")
    absent = (ratings["item_id"].eq(RATED_ONCE) & ratings["rater_id"].ne("rater-00")) | (
        ratings["item_id"].eq(THINLY_RATED) & ratings["rater_id"].lt("rater-03")
    )
    return {"items": items, "raters": raters, "ratings": ratings[~absent]}


def page_of(*studies: StudyResults) -> str:
    return render({study.name: study for study in studies}, PARTS, Labels({}))
