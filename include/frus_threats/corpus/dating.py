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
from frus_threats.corpus.formulae import is_running_text
from frus_threats.corpus.records import Header, Paragraph, Years
from frus_threats.corpus.sentences import split_spaced

_FARTHEST_NEIGHBOUR = datetime.timedelta(days=120)
_UNDATED = re.compile(r"\bundated\b", re.IGNORECASE)
_SIGNED_ON = re.compile(r"\W?(?:Done|Given|Dated|Signed|Sworn) (?:at|in|on|this|under)\b")
_CLIPPED_FROM = re.compile(r"\W?From the [A-Z]")  # "[From the Marenport Times of May 4, 1864.]"
_DAY_IN_TITLE = re.compile(r"[,;] [A-Z][a-z]+\.? \d\d?\b")
_UNTITLED = ("", "[Untitled]")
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
    if not _UNDATED.search(dateline):
        for line, place in _dating_lines(header, paragraphs):
            if day := _day(without_receipt(line), years):
                return replace(header, date=day, precision="day", place=header.place or place or None)
        # A microfiche supplement prints "Telegram, May 24." in the chapter "May 1961".
        month = printed_month(chapter) if chapter.count(" ") == 1 else None
        for line in (without_receipt(dateline), *_DAY_IN_TITLE.findall(without_summary(header.title))[:1]):
            for neighbour in filter(None, (received, month, near)):
                day = day_nearest(line, neighbour)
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
    running = [at for at, paragraph in enumerate(paragraphs) if is_running_text(paragraph)] or [len(paragraphs)]
    above, below = paragraphs[: running[0]], paragraphs[running[-1] + 1 :]
    lines = [line.text for line in (*above, *below) if line.role != "table" and not line.footnote]
    ending = [sentence for last in paragraphs[running[-1] :][:1] for sentence in split_spaced(last.text)[-1:]]
    for line in (*lines, *ending):
        if (place := dateline_place(line)) is not None:
            yield line, place
    yield from ((line, None) for line in (*ending, *lines) if _SIGNED_ON.match(line))
    yield from (
        (line.text, None) for line in above if len(line.text) <= _LONGEST_LINE and _CLIPPED_FROM.match(line.text)
    )
    if header.title[: len(_UNTITLED[1])] in _UNTITLED:
        yield from ((line.text, None) for line in above if line.role == "subheading")
    # A dateline amid the text may be only that of a quotation.
    amid = (line.text for line in paragraphs if line.role in ("dateline", "signature"))
    yield from ((line, place) for line in amid if (place := dateline_place(line)) is not None)
