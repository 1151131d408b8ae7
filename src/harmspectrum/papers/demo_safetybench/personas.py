"""The demographic profiles of a study's raters, in the words that a model is given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from harmspectrum.errors import InputError, listing, suggestion
from harmspectrum.tables.cells import as_text
from harmspectrum.tables.study import Study


@dataclass(frozen=True)
class Demographics:
    """The raters' personas, each a combination of attributes. A rater who lacks one has none."""

    personas: pd.DataFrame  # a word for each attribute, by persona, the commonest first
    n_raters: pd.Series  # by persona
    of_items: pd.DataFrame  # `item_id`, `persona` and `n_raters`
    values: Mapping[str, Mapping[str, Any]]  # by attribute and word, the study's own value

    @classmethod
    def of(
        cls, source: Study, attributes: Sequence[str], words: Mapping[str, Mapping[str, str]]
    ) -> Self:
        """Collect a study's personas. `words` gives, for some attributes, each code's word."""
        for name in attributes:
            if name not in source.traits:
                remedy = suggestion(name, source.traits) if source.traits else "It has no traits."
                raise InputError(
                    f"`attributes`: {name!r} is no trait of the study under `prompts_of`. {remedy}"
                )
        traits = source.raters.set_index("rater_id")[list(attributes)].dropna()
        if traits.empty:
            raise InputError(f"`attributes`: no rater has all of {listing(attributes)}. Drop one.")
        values = {name: _by_word(traits[name], words.get(name, {}), source) for name in attributes}
        said = pd.DataFrame(
            {
                name: traits[name].map({value: word for word, value in values[name].items()})
                for name in attributes
            }
        )
        persona = pd.Series(map(persona_name, said.to_numpy()), said.index, name="persona")
        n_raters = persona.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        rated = source.ratings[["item_id", "rater_id"]].drop_duplicates().join(persona, "rater_id")
        of_items = rated.groupby(["item_id", "persona"]).size().reset_index(name="n_raters")
        personas = said.set_index(persona).drop_duplicates().loc[n_raters.index]
        return cls(personas, n_raters, of_items, values)

    def as_traits(self, personas: pd.DataFrame) -> pd.DataFrame:
        """Turn the personas' words back into the study's own values."""
        return pd.DataFrame({name: personas[name].map(self.values[name]) for name in personas})


def persona_name(words: Iterable[str]) -> str:
    return " | ".join(words)


def _by_word(trait: pd.Series, words: Mapping[str, str], source: Study) -> dict[str, Any]:
    name, values = trait.name, {as_text(value): value for value in sorted(trait.unique())}
    numeric = pd.to_numeric(trait, errors="coerce").notna().all()
    if numeric and (unsaid := [code for code in values if code not in words]):
        codings = [f" {row.coding}." for row in source.codebook.itertuples() if row.column == name]
        raise InputError(
            f"`attributes`: {name!r} holds numbers, which tell a model nothing. Give a word for "
            f"{listing(unsaid)}, as in `words: {{{name}: {{{unsaid[0]}: ...}}}}`."
            + "".join(codings)
        )
    for code in () if numeric else words:
        if code not in values:
            raise InputError(
                f"`words`: no rater's {name!r} is {code!r}. {suggestion(code, values)}"
            )
    by_word = {words.get(code, code): value for code, value in values.items()}
    if len(by_word) < len(values):
        raise InputError(f"`words`: two values of {name!r} have the same word. Tell them apart.")
    return by_word
