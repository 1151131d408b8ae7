"""The parts of the JSON schemas that replies are held to. A change makes every request new."""

from typing import Any

Schema = dict[str, Any]


def record(**fields: Schema) -> Schema:
    """An object with all these fields and no others, as OpenAI's strict mode demands."""
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def one_of(*words: str) -> Schema:
    return {"type": "string", "enum": list(words)}


def probability(steps: int) -> Schema:
    """Listed, since llama.cpp keeps to a minimum and a maximum only for whole numbers."""
    return {"type": "number", "enum": [0, *(step / steps for step in range(1, steps)), 1]}
