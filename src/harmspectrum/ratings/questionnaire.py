"""The questions about a rater: demographics, and scales of agreement."""

from pathlib import Path
from typing import Annotated, NamedTuple, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from harmspectrum.errors import InputError

# Offered with every question.
NOT_SAID = "Prefer not to say"

Id = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,63}$")]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Demographic(_Part):
    """One choice among `options`. The answer is the option's text."""

    id: Id
    text: str
    # A list gives a category. A mapping gives each option a number, or null for none.
    options: list[str] | dict[str, float | None] = Field(min_length=2)


class Statement(_Part):
    id: Id
    text: str
    subscale: Id
    reverse: bool = False


class Scale(_Part):
    """Statements that share `points`. The answer is the point's number, from 1."""

    title: str
    points: list[str] = Field(min_length=2, max_length=11)
    items: list[Statement] = Field(min_length=1)


class Asked(NamedTuple):
    """A question of either kind, as a single choice."""

    id: str
    text: str
    options: list[tuple[str, str]]  # each label, and the answer that is stored for it


class Questionnaire(_Part):
    demographics: list[Demographic] = []
    scales: list[Scale] = []

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        statements = [item for scale in self.scales for item in scale.items]
        names = [each.id for each in self.demographics] + [each.id for each in statements]
        names += {each.subscale for each in statements}
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"{repeated[0]!r} names two questions or subscales. Rename one")
        return self

    def blocks(self) -> list[tuple[str, list[Asked]]]:
        """Return each title with the questions that are shown together under it."""
        about = [
            Asked(each.id, each.text, [(option, option) for option in each.options])
            for each in self.demographics
        ]
        blocks = [("About you", about)] if about else []
        for scale in self.scales:
            points = [(label, str(number)) for number, label in enumerate(scale.points, 1)]
            blocks.append((scale.title, [Asked(it.id, it.text, points) for it in scale.items]))
        return blocks

    def as_asked(self) -> list[object]:
        """Return what people saw. The rest is the scoring key, which may be corrected later."""
        return [
            *((each.id, each.text, list(each.options)) for each in self.demographics),
            *(
                (scale.title, scale.points, [(item.id, item.text) for item in scale.items])
                for scale in self.scales
            ),
        ]


def read_questionnaire(path: Path) -> Questionnaire:
    try:
        return Questionnaire.model_validate(yaml.safe_load(path.read_bytes()) or {})
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        raise InputError(
            f"{path}, at {place or 'the top'}: {fault['msg']}. Put Yes and No in quotes; "
            "resources/survey/questionnaire.yaml shows the layout."
        ) from None
