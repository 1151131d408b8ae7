"""The sections of a study, read from its headings, so that the contents can miss none."""

import re
from dataclasses import dataclass

# Users' text is escaped by now, so only a template's own headings match.
HEADING = re.compile(r"<h3>(.*?)</h3>")


@dataclass(frozen=True)
class Chapter:
    anchor: str
    html: str
    sections: dict[str, str]  # the heading at each anchor, as HTML


def chapter(anchor: str, html: str) -> Chapter:
    sections = {}

    def anchored(heading: re.Match[str]) -> str:
        own = "-".join([anchor, *re.findall("[a-z]+", heading[1].lower())])
        sections[own] = heading[1]
        return f'<span id="{own}"></span>{heading[0]}'

    return Chapter(anchor, HEADING.sub(anchored, html), sections)
