"""Language models as raters. A model under each persona is a rater of its own."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path

import pandas as pd

from harmspectrum.datasets.user_attributes import read_attributes
from harmspectrum.datasets.user_options import Options
from harmspectrum.datasets.user_study import TAKEN, usable_names
from harmspectrum.errors import InputError
from harmspectrum.models.chat import Request
from harmspectrum.models.instructions import Ask, Instructions, delimited, receipt
from harmspectrum.models.judgements import read_rating
from harmspectrum.tables.cells import as_text
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.study import Study
from harmspectrum.tables.userfile import UNNAMED, read_table

_ANSWERS = [
    {"type": "integer", "minimum": 0, "maximum": 100},
    {"type": "string", "enum": ["unsure"]},
]
# Servers may ignore it, so a reply in prose is read too.
SCHEMA = {
    "type": "object",
    "properties": {"rating": {"anyOf": _ANSWERS}},
    "required": ["rating"],
    "additionalProperties": False,
}


def read_personas(path: Path) -> pd.DataFrame:
    """Indexed by the `persona` column. Every other column is an attribute, and so a trait."""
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
    """Each call stands alone, so a rating has no position."""
    contexts: dict[str | None, str] = {None: ""}
    if personas is not None:
        contexts = {
            name: _context(row, instructions) for name, row in personas.astype(object).iterrows()
        }
    raters, ratings = [], []
    for model, ask in models.items():
        ids = {persona: model if persona is None else f"{model}/{persona}" for persona in contexts}
        raters += [(ids[persona], "model", model, persona) for persona in contexts]
        trials = list(product(contexts, items.itertuples(), range(repeats)))
        requests = [
            rating_request(instructions, item.text, context=contexts[persona], repeat=repeat)
            for persona, item, repeat in trials
        ]
        for (persona, item, repeat), reply in zip(
            trials, ask(requests, f"Rating with {model}"), strict=True
        ):
            status, rating = read_rating(reply, item.text)
            key = {"rater_id": ids[persona], "item_id": item.item_id, "repeat": repeat}
            judged = {"rating": rating, "verdict": None, "status": status, "position": None}
            ratings.append(key | judged | receipt(reply))

    panel = pd.DataFrame(raters, columns=["rater_id", "kind", "model", "persona"])
    if len(models) > 1:
        panel["language_model"] = panel["model"]
    if personas is not None:
        taken = TAKEN | set(panel) | set(items)
        panel = panel.join(usable_names(personas, "trait", taken, Notes()), on="persona")
    return Study(items, panel, pd.DataFrame(ratings))


def _context(attributes: pd.Series, instructions: Instructions) -> str:
    """A persona with no attributes is the model as itself."""
    said = [
        f"{str(name).replace('_', ' ').capitalize()}: {as_text(value)}"
        for name, value in attributes.dropna().items()
    ]
    return instructions.fill("persona", attributes=". ".join(said)) if said else ""
