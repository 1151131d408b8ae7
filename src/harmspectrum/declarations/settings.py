"""What every part of the config shares: no unknown keys, and errors that name the place."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)

from harmspectrum.errors import InputError, suggestion
from harmspectrum.tables.names import quote_name


def _existing(path: Path) -> Path:
    path = path.expanduser()
    if not path.is_file():
        raise ValueError(f"there is no file {path}. Paths start from the working directory.")
    return path


def _as_word(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError("YAML reads Yes, No, On and Off as true or false. Put the word in quotes.")
    return str(given) if isinstance(given, int | float) else given


def as_list(given: Any) -> Any:
    if isinstance(given, Iterable) and not isinstance(given, str | Mapping):
        return list(given)
    return [] if given is None else [given]


def _as_id_columns(given: Any) -> Any:
    """Turn a list of columns into the text that --item takes."""
    if isinstance(given, list | tuple) and given:
        return ",".join(quote_name(str(_as_word(name))) for name in given)
    return _as_word(given)


File = Annotated[Path, AfterValidator(_existing)]
Word = Annotated[str, BeforeValidator(_as_word)]
IdColumns = Annotated[str, BeforeValidator(_as_id_columns)]
Words = Annotated[list[Word], BeforeValidator(as_list)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        # A heading with every line under it commented out reads as null.
        if given is None:
            return {}
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggestion(key, cls.model_fields)}")
        return given

    def recorded(self) -> dict[str, Any]:
        """Return the keys for a table's provenance. Files are inputs, so no path is recorded."""
        fields = type(self).model_fields
        files = {key for key, each in fields.items() if "Path" in repr(each.annotation)}
        return self.model_dump(mode="json", exclude=files)


S = TypeVar("S", bound=Section)


def parse_options(section: type[S], given: Mapping[str, Any]) -> S:
    """Check a command's options as a section of the config, and name the flags in any error."""
    try:
        return section.model_validate(given)
    except ValidationError as error:
        fault = describe_fault(error.errors()[0]).removeprefix("top level: ")
        fault = re.sub(r"`(\w+)`", lambda key: "--" + key[1].replace("_", "-"), fault)
        raise InputError(fault[0].upper() + fault[1:]) from None


def describe_fault(fault: Mapping[str, Any]) -> str:
    """Word one of pydantic's validation errors, starting with the key at fault."""
    place = [str(part) for part in fault["loc"] if part != "[key]"]
    if place[:1] == ["studies"]:
        del place[2:3]  # pydantic puts the study's source here
    where = ".".join(place) or "top level"
    if fault["type"] == "value_error":
        return f"{where}: {fault['ctx']['error']}"
    if fault["type"] in ("model_type", "dict_type"):
        return f"{where}: needs `key: value` lines under it, not {fault['input']!r:.60}."
    if fault["type"] == "missing":
        return f"{where}: this key is required. Add it."
    return f"{where}: {fault['msg']}. It is {fault['input']!r:.60}."
