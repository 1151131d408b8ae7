"""The error that users see, and the pieces that its messages are made of."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A fault that the user can mend. The message names the place and the remedy."""


def counted(n: int, noun: str) -> str:
    """Return a number with its noun, as in "1 rater" and "1,200 raters"."""
    return f"{n:,.0f} {noun}{'' if n == 1 else 's'}"


def listing(names: Iterable[object], most: int = 12) -> str:
    """Quote and join names for a message, as in `'a', 'b' and 3 more`."""
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(word: object, known: Iterable[object]) -> str:
    """Return a sentence that offers the nearest known word, or else all of them."""
    by_lower = {str(name).lower(): str(name) for name in known}
    if nearest := get_close_matches(str(word).lower(), by_lower, n=1):
        return f"Did you mean {by_lower[nearest[0]]!r}?"
    return f"Choose from {listing(by_lower.values(), most=20)}."
