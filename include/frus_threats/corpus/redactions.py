"""What the editors say was kept secret, as in "[2 lines of source text not declassified]"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from frus_threats.corpus.records import Paragraph

_MARK = re.compile(r"not (?:been )?declassified", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(?P<less>less th[ae]n )?(?<![\d/])(?:(?P<whole>\d{1,4}|one)(?![\d/]))?[-– ]{0,3}"
    r"(?P<part>[½¼¾⅓⅔]|\d/\d)? ?(?:(?P<lines>[l1]ines?\b)|pages?\b|pp?\.)",
    re.IGNORECASE,
)
_FRACTIONS = {"½": 1 / 2, "¼": 1 / 4, "¾": 3 / 4, "⅓": 1 / 3, "⅔": 2 / 3}
_REACH = 160
_HEADING_LINES = 4
_TEXT = ("body", "author_footnote", "table")


class Redactions(NamedTuple):
    """The columns of the table `redactions`."""

    redactions: int
    lines: float
    pages: float
    withheld: bool
    in_footnotes: int


def count_redactions(paragraphs: list[Paragraph], source_note: str | None) -> Redactions | None:
    """A document's redactions. None if it has none."""
    possible = [*paragraphs[:_HEADING_LINES], *[later for later in paragraphs[_HEADING_LINES:] if "[" in later.text]]
    marked = [paragraph for paragraph in possible if "eclassified" in paragraph.text]
    if not marked:
        return None
    # Of a paper withheld whole, the editors print the heading, and say in the source note or a bracket how long it is.
    has_text = any(paragraph.role in (*_TEXT, "editorial") for paragraph in paragraphs)
    own: list[str] = []
    in_footnotes = 0
    for paragraph in marked:
        describes_paper = not has_text and (paragraph.role == "heading" or paragraph.text == source_note)
        found = list(_descriptions(paragraph.text, bracketed=not describes_paper))
        if paragraph.role == "footnote" and not describes_paper:
            in_footnotes += len(found)
        else:
            own += found
    if not own and not in_footnotes:
        return None
    amounts = [amount for description in own if (amount := _amount(description))]
    lines, pages = (sum(size for size, in_lines in amounts if in_lines == wanted) for wanted in (True, False))
    return Redactions(len(own), lines, pages, bool(own) and not has_text, in_footnotes)


def _descriptions(text: str, *, bracketed: bool) -> Iterator[str]:
    """The words before each mark. Outside brackets, it is most often an author or editor speaking of another paper."""
    start = 0
    for mark in _MARK.finditer(text):
        before = text[max(start, mark.start() - _REACH) : mark.start()]
        closes = text[mark.end() : mark.end() + _REACH].partition("[")[0]
        if not bracketed or before.rfind("[") > before.rfind("]") or "]" in closes:
            yield before.rpartition("[")[2]
        start = mark.end()


def _amount(description: str) -> tuple[float, bool] | None:
    """The last amount given, and whether it is in lines. "Less than 1 line" counts as half of one."""
    found = [amount for amount in _AMOUNT.finditer(description) if amount["whole"] or amount["part"]]
    if not found:
        return None
    amount = found[-1]
    whole, part = amount["whole"] or "0", amount["part"] or "0/1"
    size = (int(whole) if whole.isdigit() else 1) + (_FRACTIONS.get(part) or int(part[0]) / max(int(part[2]), 1))
    return size / 2 if amount["less"] else size, bool(amount["lines"])
