"""The parts of the JSON schemas that replies are held to. A change makes every request new."""

from typing import Any

Schema = dict[str, Any]
_LIMITS = ("minimum", "maximum", "minItems", "maxItems")


def record(**fields: Schema) -> Schema:
    """Describe an object with all these fields and no others, as OpenAI's strict mode demands."""
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def one_of(*words: str) -> Schema:
    return {"type": "string", "enum": list(words)}


def probability(steps: int) -> Schema:
    """List the allowed probabilities, since llama.cpp enforces limits only on whole numbers."""
    return {"type": "number", "enum": [0, *(step / steps for step in range(1, steps)), 1]}


def simplified(schema: Schema) -> Schema:
    """Return the schema without what Gemini may reject: unions, limits and lists of numbers.

    A union becomes a string, which can hold "70" as well as "unsure". To keep only its number would
    force a rating out of a model that has none.
    """
    if "anyOf" in schema:
        return {"type": "string"}
    dropped = _LIMITS if schema.get("type") == "string" else (*_LIMITS, "enum")
    simple = {key: value for key, value in schema.items() if key not in dropped}
    if "properties" in simple:
        simple["properties"] = {key: simplified(each) for key, each in schema["properties"].items()}
    if "items" in simple:
        simple["items"] = simplified(schema["items"])
    return simple


def is_closed(schema: Any) -> bool:
    """Say whether every object requires all its fields and allows no more, as strict mode needs."""
    if isinstance(schema, list):
        return all(map(is_closed, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False
        or set(schema.get("required", ())) != set(schema.get("properties", ()))
    ):
        return False
    return all(map(is_closed, schema.values()))
