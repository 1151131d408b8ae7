"""Progress on long work."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Show a bar once `steps` has taken two seconds. Redirected output gets few updates."""
    interval = 0.5 if sys.stderr.isatty() else 10
    return tqdm(steps, desc=label, total=total, delay=2, mininterval=interval, leave=False)
