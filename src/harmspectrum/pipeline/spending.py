"""A run's clients for its models, under one cap on the calls of all its jobs."""

from collections.abc import Mapping
from typing import Any

from filelock import FileLock

from harmspectrum.config.root import Config, parse_config
from harmspectrum.models.chat import Chat
from harmspectrum.pipeline.paths import LEDGER


class Chats:
    def __init__(self, config: Mapping[str, Any] | Config) -> None:
        self.config = config if isinstance(config, Config) else parse_config(config)

    def __getitem__(self, name: str) -> Chat:
        config = self.config
        model = config.models[name]
        return Chat(model, config.replies, retry_failed=config.retry_failed, allow=self._allow)

    def _allow(self, wanted: int) -> int:
        """Return how many calls may be made. They are recorded first, so no crash beats the cap."""
        if self.config.max_calls is None:
            return wanted
        with FileLock(LEDGER.with_suffix(".lock")):
            spent = int(LEDGER.read_text()) if LEDGER.exists() else 0
            allowed = max(0, min(wanted, self.config.max_calls - spent))
            LEDGER.write_text(str(spent + allowed))
        return allowed
