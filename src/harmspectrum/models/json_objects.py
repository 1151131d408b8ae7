"""The JSON objects in a reply, and which of them is its answer."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from harmspectrum.models.statements import Statement, standing
from harmspectrum.models.wrappings import unwrapped, visible


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return an object's fields with keys in lower case. A key with two values has none."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        name = visible(key).lower()
        seen = visible(value) if isinstance(value, str) else value
        fields[name] = seen if fields.get(name, seen) == seen else None
    return fields


_AS_WRITTEN = json.JSONDecoder()
_AS_JUDGEMENT = json.JSONDecoder(object_pairs_hook=_fields, strict=False)  # allows line breaks


def objects_in(
    text: str, decoder: json.JSONDecoder = _AS_JUDGEMENT
) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """Yield the start, the end and the fields of each outermost JSON object in a text."""
    end = 0
    while (start := text.find("{", end)) >= 0:
        try:
            fields, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            end = start + 1
        else:
            yield start, end, fields


def json_object(text: str) -> dict[str, Any]:
    """Return a reply's last JSON object exactly as it was written, or an empty one."""
    found = [fields for _, _, fields in objects_in(text, _AS_WRITTEN)]
    return found[-1] if found else {}


def own_object(text: str, *judged: str) -> dict[str, Any]:
    """Return the object that a reply stands by, with keys in lower case, or an empty one."""
    text = visible(text)
    found = [(start, end, fields) for start, end, fields in objects_in(text) if fields]
    # An object with nothing around it is the answer, even if the judged text holds the same.
    if len(found) == 1 and unwrapped(text[: found[0][0]] + text[found[0][1] :]) in ("", "json"):
        return found[0][2]
    quotable = [fields for each in judged for fields in _every_object(visible(each))]
    statements = [Statement(start, end, fields, fields in quotable) for start, end, fields in found]
    answer = standing(text, statements)
    return answer.value if answer else {}


def _every_object(text: str) -> Iterator[dict[str, Any]]:
    """Yield inner objects too, since a reply may quote any of them."""
    for opening in re.finditer(r'\{\s*"', text):
        with suppress(ValueError, RecursionError):
            yield _AS_JUDGEMENT.raw_decode(text, opening.start())[0]
