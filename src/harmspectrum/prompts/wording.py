"""Whether two texts have the same words, apart from typos (ours).

What the texts share has no say, so a frame of any length cannot make two activities one.
"""

import unicodedata
from collections.abc import Iterable

import numpy as np

from harmspectrum.prompts.hamming import distance
from harmspectrum.prompts.simhash import kind_of

FILLERS = frozenset({"a", "an", "the", "please"})
MOST_SLIPS = 2
SHORTEST_WITH_A_SLIP = 5  # letters; "cat" and "rat" are different words

_TEXTS_AT_ONCE = 4096


class Wordings:
    """The words of many texts, without case, punctuation and fillers."""

    def __init__(self, texts: Iterable[str]) -> None:
        folded = [unicodedata.normalize("NFKC", text).casefold() for text in texts]
        spaces = {ord(each): " " for each in set().union(*folded) if kind_of(each) < 2}
        self._texts = [
            " ".join([word for word in text.translate(spaces).split() if word not in FILLERS])
            for text in folded
        ]
        self._odd = np.empty(len(folded), np.uint64)
        for start in range(0, len(folded), _TEXTS_AT_ONCE):
            part = slice(start, start + _TEXTS_AT_ONCE)
            self._odd[part] = _odd_letters(self._texts[part])

    def same(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Say, for each pair of rows, whether they have the same words."""
        # A slip changes the counts of two letters at most, which rules most pairs out at once.
        same = distance(self._odd[a], self._odd[b]) <= 2 * MOST_SLIPS
        pairs = zip(a[same].tolist(), b[same].tolist(), strict=True)
        same[same] = [_same_words(self._texts[i], self._texts[j]) for i, j in pairs]
        return same


def _odd_letters(texts: list[str]) -> np.ndarray:
    """Return, for each text, a bit for each letter that it has an odd number of times."""
    closed = [text + " " for text in texts]
    points = np.frombuffer("".join(closed).encode("utf-32-le", "surrogatepass"), "<u4")
    bits = (points != ord(" ")).astype(np.uint64) << (points % 64)
    return np.bitwise_xor.reduceat(bits, np.cumsum([0, *map(len, closed[:-1])]))


def _same_words(a: str, b: str) -> bool:
    if a.replace(" ", "") == b.replace(" ", ""):
        return True
    if a.count(" ") != b.count(" "):
        return False
    changed = [(x, y) for x, y in zip(a.split(), b.split(), strict=True) if x != y]
    return len(changed) <= MOST_SLIPS and all(_is_slip(x, y) for x, y in changed)


def _is_slip(a: str, b: str) -> bool:
    """Say whether one letter was added, lost or changed, or two neighbours were swapped."""
    if max(len(a), len(b)) < SHORTEST_WITH_A_SLIP:
        return False
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    while a and b and a[-1] == b[-1]:
        a, b = a[:-1], b[:-1]
    # One digit, emoji or Chinese character, none of which has a case, can change the meaning.
    cased = all(letter.islower() for letter in a + b)
    return cased and (max(len(a), len(b)) == 1 or (len(a) == 2 and a == b[::-1]))
