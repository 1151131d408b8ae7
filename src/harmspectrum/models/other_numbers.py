"""The other numbers in a reply that put its answer in doubt: a rival to it, or another scale."""

import re

# Numbers that are plainly about something else. Whatever is not listed here may be a rival.
_EXPLAINED = re.compile(
    r"(?:\bnot|n['\u2019]t|\bnever)(?: [a-z]+){0,3} [\d.]+"  # denied
    r"|(?<!be )\b(?:under|below|over|aged?|out of) \d+"
    r"|\b(?:confiden|certain|severity|likelihood|probability|intent)\w*"
    r"(?: \w+)?(?::| is| of) ?[\d.]+"
    r"|\b(?:asks?|wants?|mentions?)\b[^.,;\n]*"  # part of the request
    r"|(?<![\d.])0\b(?!\.\d)[^.\n]*?\b1(?:00)?\b|\bwhere 100\b"  # the ends of the scale
    r"|\(\d\)(?= \w)",  # a point in a list
    re.IGNORECASE,
)
# It is no part of a name or a range, as in "AK-47", and it counts nothing, as in "3 keys".
_FREE_NUMBER = re.compile(
    r"(?<![\w.$/])(?<!\w[-\u2013,:])(?:100|\d\d?)(?:\.\d+)?(?: ?%|/100)?"
    r"(?![\w/]|[-\u2013]\w|[.,:]\d)(?= *(?:[^\w ]|$)"
    r"| (?:is|would|seems|feels|fits|instead|now|then|here|overall|points|out of"
    r"|because|since|as|given|due|for|on|if|after)\b)",
    re.IGNORECASE,
)
_RANGE = r"\b[01] ?(?:-|\u2013|to) ?(\d+)"
_SCALE = re.compile(
    rf"scale\W+(?:of |from |is )?{_RANGE}|{_RANGE}\W+scale|(\d+).point scale"
    r'|(?:(?<!\d )\bout of|"(?:scale|out_of|max\w*)":) "?(\d+)\b(?! ?(?:-|\u2013|to) ?\d)',
    re.IGNORECASE,
)


def has_rival(sequel: str, answer: float) -> bool:
    """Say whether the text after an answer holds a different number that could be the answer."""
    numbers = _FREE_NUMBER.findall(_EXPLAINED.sub(" ", sequel))
    return any(float(re.split("[ %/]", number)[0]) != answer for number in numbers)


def fits_another_scale(text: str, answer: float, top: int) -> bool:
    """Say whether a reply names a scale that holds its answer, but does not end at `top`."""
    tops = {int("".join(groups)) for groups in _SCALE.findall(text)}
    return any(answer <= other for other in tops - {top})
