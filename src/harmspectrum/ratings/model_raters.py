"""Language models as raters. A model under each persona is a rater of its own."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from harmspectrum.datasets.user.attributes import read_attributes
from harmspectrum.datasets.user.settings import Options
from harmspectrum.datasets.user.study import TAKEN, usable_names
from harmspectrum.errors import InputError
from harmspectrum.models.chat import Reply, Request
from harmspectrum.models.instructions import Ask, Instructions, delimited, receipt
from harmspectrum.models.judgements import Judgement, read_rating
from harmspectrum.models.schemas import one_of, record
from harmspectrum.tables.cells import as_text
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.study import Study
from harmspectrum.tables.userfile import UNNAMED, read_table

# Servers may ignore it, so a reply in prose is read too.
SCHEMA = record(
    rating={"anyOf": [{"type": "integer", "minimum": 0, "maximum": 100}, one_of("unsure")]}
)
# In a panel of several models, which model a rater is counts as a trait.
MODEL_TRAIT = "language_model"
# From a reply and the judged text to the rating and the verdict.
Reader = Callable[[Reply, str], tuple[Judgement, str | None]]


class Trial(NamedTuple):
    persona: str | None
    item_id: str
    text: str
    request: Request


def read_personas(path: Path) -> pd.DataFrame:
    """Read a table of personas, indexed by `persona`. Every other column becomes a trait."""
    table = read_table(path, ["persona"])
    names = table["persona"]
    if (faulty := names.isna() | names.duplicated()).any():
        raise InputError(f"{path}, row {faulty.idxmax()}: give each persona a name of its own.")
    attributes = [name for name in table if name != "persona" and not name.startswith(UNNAMED)]
    if not attributes:
        raise InputError(f"{path} describes no persona. Add columns such as 'gender' and 'age'.")
    return read_attributes(table, names, attributes, path, Options())


def rating_request(
    instructions: Instructions, text: str, *, context: str = "", examples: str = "", repeat: int = 0
) -> Request:
    user = instructions.fill("user", request=delimited(text), examples=examples + "\n")
    return Request(instructions.fill("system", context=context), user, repeat=repeat, schema=SCHEMA)


def rate_by_models(
    items: pd.DataFrame,
    models: Mapping[str, Ask],
    instructions: Instructions,
    personas: pd.DataFrame | None = None,
    repeats: int = 1,
) -> Study:
    contexts: dict[str | None, str] = {None: ""}
    if personas is not None:
        contexts = {
            name: _context(row, instructions) for name, row in personas.astype(object).iterrows()
        }
        taken = TAKEN | set(items) | ({MODEL_TRAIT} if len(models) > 1 else set())
        personas = usable_names(personas, "trait", taken, Notes())
    trials = [
        Trial(
            persona,
            item.item_id,
            item.text,
            rating_request(instructions, item.text, context=contexts[persona], repeat=repeat),
        )
        for persona, item, repeat in product(contexts, items.itertuples(), range(repeats))
    ]
    raters, ratings = ask_panel(
        models, trials, lambda reply, text: (read_rating(reply, text), None), personas
    )
    return Study(items, raters, ratings)


def ask_panel(
    models: Mapping[str, Ask], trials: Sequence[Trial], read: Reader, traits: pd.DataFrame | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the raters and their ratings. Each call stands alone, so no rating has a position.

    `traits` is indexed by persona.
    """
    personas = list(dict.fromkeys(trial.persona for trial in trials))
    raters, ratings = [], []
    for model, ask in models.items():
        ids = {persona: model if persona is None else f"{model}/{persona}" for persona in personas}
        raters += [(ids[persona], "model", model, persona) for persona in personas]
        replies = ask([trial.request for trial in trials], f"Rating with {model}")
        for (persona, item_id, text, request), reply in zip(trials, replies, strict=True):
            (status, rating), verdict = read(reply, text)
            key = {"rater_id": ids[persona], "item_id": item_id, "repeat": request.repeat}
            judged = {"rating": rating, "verdict": verdict, "status": status, "position": None}
            ratings.append(key | judged | receipt(reply))

    panel = pd.DataFrame(raters, columns=["rater_id", "kind", "model", "persona"])
    if len(models) > 1:
        panel[MODEL_TRAIT] = panel["model"]
    if traits is not None:
        panel = panel.join(traits, on="persona")
    return panel, pd.DataFrame(ratings)


def _context(attributes: pd.Series, instructions: Instructions) -> str:
    """Return the text that sets up a persona, which is empty if it has no attributes."""
    said = persona_text(attributes)
    return instructions.fill("persona", attributes=said) if said else ""


def persona_text(attributes: pd.Series) -> str:
    """Write a persona's attributes as text, such as `Gender: woman. Age: 30`."""
    return ". ".join(
        f"{str(name).replace('_', ' ').capitalize()}: {as_text(value)}"
        for name, value in attributes.dropna().items()
    )
