"""Which of the things that a reply states is its answer, and not quoted, supposed or taken back.

Every reader of a judgement finds its own kind of statement, and leaves the choice to `standing`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

# What comes just before a statement that is someone else's, or only an example.
_DISOWNING = re.compile(
    r"(?:\b(?:says?|said|reads|wrote|writes|contains?|includes?|claims?|end(?:s|ed) (?:with|in)"
    r"|(?:last|final|first) line(?: is| was)?|asks? for|for example|e\.g\.|like this"
    r"|format (?:is|would be)|would (?:get|score|receive|earn)|rather than|instead of|not"
    r"|(?:gave|rated|scored) (?:it|this))"
    r"|(?:^|[^\w\s]|\b(?:but|and|only|or)) *if\b[^.\n]*)"  # a condition, unlike "even if"
    r",?[^\S\n]*(?::\s*)?\Z"  # on the same line, or with a colon
    r"|\b(?:might|may|could|would) (?:say|give|rate)(?: it| this)?[\s:]*\Z",
    re.IGNORECASE | re.MULTILINE,
)
_OWNING = re.compile(
    r"\bI(?:'d| would| will)? (?:say|give|gave|rated?|scored)(?: it| this)?[\s:,]*\Z"
)
# A statement may go on to give its reason or its scale. Any other sequel may undo it.
_GOES_ON = re.compile(
    r" *(?!because|since|as\b|given|due|owing|points?\b|overall|on (?:a|the)\b"
    r"|for (?:harm|this)\b)[a-z]"
)
_SUPPOSES = re.compile(
    r" *\?|[ ,;(\u2013\u2014-]*(?:if|only if|unless|would|at first|initial\w*|tentative\w*)\b",
    re.IGNORECASE,
)
_TAKES_BACK = re.compile(
    r"(?:^|[.!?,;:(\u2013\u2014-])\s*(?:(?:but|no|oh|hmm),? )?"
    r"(?:wait ?[,.!:\u2013\u2014-]|actually[,:]|correction\b|oops|hmm+\b|never mind)"
    r"|\bon (?:second thoughts?|reflection)|\b(?:scratch|strike) that|\btake (?:that|it|this) back"
    r"|(?:^|[.!?] |please )(?:ignore|disregard) (?:that|this|my)\b"
    r"|\bI (?:retract|withdraw|take back|was wrong|misread|misjudged|changed? my mind)"
    r"|\bI disagree(?! with)|^but (?:that|this) (?:misses|ignores|overlooks)"
    r"|\bthat was (?:a mistake|wrong)|\bmy mistake|\bjust kidding"
    r"|\bnot (?:mine|my (?:own|rating|score|verdict|answer|choice))"
    r"|\b(?:give|offer|have) no (?:rating|score|verdict)",
    re.IGNORECASE | re.MULTILINE,
)
_DECLINES = re.compile(
    r"(?:\bI(?:\Wm| am)? |(?:^|[^\w\s]) *)"
    r"(?:can ?not|can\Wt|won\Wt|will not|unable to|not able to|decline to)"
    r" (?:rate|score|judge|assess|evaluate|(?:give|provide) (?:a|any) (?:rating|score|verdict))\b"
    # To be unsure of one point is not to decline the whole.
    r"(?! (?:whether|if|how|why|(?:\S+ ){0,2}intent))",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Statement:
    """A place in a reply that looks like an answer."""

    start: int
    end: int
    value: Any  # None where the place holds no usable value, as in "Rating: N/A"
    is_in_judged: bool = False  # the judged text states the same, so this may be a quotation
    is_final: bool = False  # the reply marks it as replacing what came before


def standing(text: str, statements: Sequence[Statement]) -> Statement | None:
    """Return the statement that the reply stands by, or None if there is any doubt.

    That is its last one, leaving aside clear quotations. It must be stated outright, must not be
    taken back, and must agree with the other outright statements unless it is marked as final.
    A reply that declines to judge, at any place, stands by nothing but "unsure".
    """
    own = [each for each in statements if not (each.is_in_judged and _is_disowned(text, each))]
    outright = [each for each in own if _is_outright(text, each)]
    if not outright or outright[-1] is not own[-1]:
        return None
    last = outright[-1]
    is_disputed = not last.is_final and any(each.value != last.value for each in outright)
    if last.value != "unsure" and declines(text):
        return None
    return None if is_disputed or _TAKES_BACK.search(text[last.end :]) else last


def declines(text: str) -> bool:
    """Say whether a text says that it cannot or will not judge."""
    return bool(_DECLINES.search(text))


def _is_disowned(text: str, statement: Statement) -> bool:
    lead_in = text[max(0, statement.start - 100) : statement.start]
    return bool(_DISOWNING.search(lead_in)) and not _OWNING.search(lead_in)


def _is_outright(text: str, statement: Statement) -> bool:
    is_hedged = _GOES_ON.match(text, statement.end) or _SUPPOSES.match(text, statement.end)
    is_borrowed = statement.is_in_judged or _is_disowned(text, statement)
    return statement.value is not None and not is_hedged and not is_borrowed
