"""Progress on long work."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")
_silent = ContextVar("silent", default=False)


def progress(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Show a bar once `steps` has taken two seconds. Redirected output gets few updates."""
    interval = 0.5 if sys.stderr.isatty() else 10
    options: dict[str, Any] = {
        "delay": 2,
        "mininterval": interval,
        "leave": False,
        "disable": _silent.get(),
    }
    return tqdm(steps, desc=label, total=total, **options)


@contextmanager
def silence() -> Iterator[None]:
    """Hide the bars of work that is itself one step of another bar."""
    before = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(before)
