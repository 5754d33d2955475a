"""Dates for the papers whose markup gives none: from a line above or below the text, or from the papers around."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from frus_threats.corpus.dates import (
    dateline_place,
    day_nearest,
    is_possible,
    printed_date,
    printed_month,
    without_receipt,
    without_summary,
)
from frus_threats.corpus.kinds import is_untitled
from frus_threats.corpus.records import Header, Paragraph, Years
from frus_threats.corpus.sentences import split_spaced

_FARTHEST_NEIGHBOUR = datetime.timedelta(days=120)
_UNDATED = re.compile(r"\bundated\b", re.IGNORECASE)
_SIGNED_ON = re.compile(
    r"\W?(?:Done|Given|Dated|Signed|Sworn|Donné\w?|Fait|Dado) (?:at|in|on|this|under|before|to|à|en)\b"
)
# The editors' conversion of another calendar's day, or a day in French or Spanish, as the last words.
_ENDS_IN_DATE = re.compile(r"(?:\([^()]{6,20} \d{4}\W{1,3}|\b(?:le|ce|em|el) \d\d?\w* [\w ]{3,15} \d{4}\W?)$")
_CLIPPED_FROM = re.compile(r"\W?From the [A-Z]")  # "[From the Marenport Times of May 4, 1864.]"
_CAPTIONS = 5
_LONGEST_LINE = 300


def dated(
    header: Header, paragraphs: list[Paragraph], near: datetime.date | None, chapter: str, years: Years
) -> Header:
    """The header, with a date if the paper's own `paragraphs` give one. `near` is the date of the paper before."""
    dateline = next((line.text[:_LONGEST_LINE] for line in paragraphs if line.role == "dateline"), "")
    captions = [line.text for line in paragraphs[:_CAPTIONS] if line.text.startswith("[") and not line.footnote]
    receipts = (line for line in (dateline, *captions) if line != without_receipt(line))
    received = next(filter(None, (_day(line[len(without_receipt(line)) :], years) for line in receipts)), None)
    own_line = without_receipt(dateline) or without_summary(header.title)[:_LONGEST_LINE]
    if not _UNDATED.search(own_line):
        for line, place in _dating_lines(header, paragraphs):
            if day := _day(without_receipt(line), years):
                return replace(header, date=day, precision="day", place=header.place or place or None)
            if place is not None and not dateline:
                own_line = line  # Its year is misprinted.
        # A microfiche supplement prints "Telegram, May 24." in the chapter "May 1961".
        month = printed_month(chapter) if chapter.count(" ") == 1 else None
        for neighbour in filter(None, (received, month, near)):
            day = day_nearest(own_line, neighbour)
            if day and abs(day - neighbour) <= _FARTHEST_NEIGHBOUR:
                return replace(header, date=day, precision="day")
    return replace(header, date=received, precision="day") if received else header


def _day(text: str, years: Years) -> datetime.date | None:
    with suppress(ValueError):
        if (day := printed_date(text)) and is_possible(day, years):
            return day
    return None


def _dating_lines(header: Header, paragraphs: list[Paragraph]) -> Iterator[tuple[str, str | None]]:
    """The lines that may date a paper, best first, with their places."""
    running = [at for at, paragraph in enumerate(paragraphs) if paragraph.is_running_text] or [len(paragraphs)]
    above, below = paragraphs[: running[0]], paragraphs[running[-1] + 1 :]
    lines = [line.text for line in (*above, *below) if line.role != "table" and not line.footnote]
    ending = [sentence for last in paragraphs[running[-1] :][:1] for sentence in split_spaced(last.text)[-1:]]
    for line in (*lines, *ending):
        if (place := dateline_place(line)) is not None:
            yield line, place
    yield from ((line, None) for line in (*ending, *lines) if _SIGNED_ON.match(line))
    endings = (_ENDS_IN_DATE.search(line[-_LONGEST_LINE:]) for line in (*ending, *lines))
    yield from ((found[0], None) for found in endings if found)
    yield from (
        (line.text, None) for line in above if len(line.text) <= _LONGEST_LINE and _CLIPPED_FROM.match(line.text)
    )
    if is_untitled(header.title):
        yield from (
            (line.text, None) for line in above if line.role in ("subheading", "footnote") and not line.footnote
        )
    # A dateline amid the text may be only that of a quotation.
    amid = (line.text for line in paragraphs if line.role in ("dateline", "signature"))
    yield from ((line, place) for line in amid if (place := dateline_place(line)) is not None)
