"""The language models that a study may name."""

import re
from typing import Any

from pydantic import (
    Field,
    JsonValue,
    field_validator,
)

from harmspectrum.declarations.settings import Section, Word


class ChatModel(Section):
    endpoint: str
    """The base address of an OpenAI-compatible API, such as http://127.0.0.1:8080/v1."""
    name: Word
    """The model's name at that endpoint. Stored replies are found by it."""
    key_variable: str | None = None
    """The name of the environment variable that holds the API key. Without it, no key is sent."""
    temperature: float | None = Field(None, ge=0, le=2)
    """By default, the server's own."""
    max_tokens: int = Field(1024, ge=1)
    """The longest reply. A reasoning model needs room to think as well."""
    extra: dict[str, JsonValue] = {}
    """Further fields of each request, such as `reasoning_effort`."""
    send_schema: bool = True
    """False sends no JSON schema, for a server that mishandles one. The requests are then new."""
    concurrency: int = Field(8, ge=1, le=512)
    """Calls at once."""
    timeout: float = Field(120, gt=0)
    """Seconds to wait for one reply."""
    retries: int = Field(4, ge=0, le=20)
    """Further tries after a passing fault."""
    max_failures: int = Field(10, ge=1)
    """So many failed calls in a row stop the run."""

    @field_validator("endpoint")
    @classmethod
    def _an_address(cls, endpoint: str) -> str:
        host = r"(?:[^\s/@?#:\[\]]+|\[[\w:.%]+\])"
        address = re.fullmatch(rf"https?://{host}(?::(\d*))?(?:/[^\s?#]*)?", endpoint)
        if not address or not 0 < int(address[1] or 80) < 65536:
            raise ValueError(
                "give a base address such as http://127.0.0.1:8080/v1, with no key in it."
            )
        return endpoint

    @field_validator("key_variable")
    @classmethod
    def _not_a_key(cls, name: str | None) -> str | None:
        # The value is not repeated, since it may be a key.
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+", name):
            raise ValueError("give the name of a variable, such as OPENAI_API_KEY, never the key.")
        return name

    def identity(self) -> dict[str, Any]:
        """Return the settings that decide a reply. The rest may change without any rerun."""
        deciding = {"name", "temperature", "max_tokens", "extra"}
        if not self.send_schema:  # left out by default, so that older results keep their identity
            deciding.add("send_schema")
        return self.model_dump(mode="json", include=deciding)
