"""The title, names, place and date that the markup gives a document or attachment."""

import datetime
import re
from collections.abc import Callable

from lxml.etree import _Element as Element

from frus_threats.corpus.dates import is_possible, printed_date, printed_month, without_receipt, without_summary
from frus_threats.corpus.headings import without_number
from frus_threats.corpus.records import Header, Name, Precision, Years
from frus_threats.corpus.tei_text import NAMES, NOTE, TEI, text_of

_CLOSER, _DATE, _DATELINE, _HEAD, _OPENER, _PLACE = (
    TEI + name for name in ("closer", "date", "dateline", "head", "opener", "placeName")
)
_PART_OF_A_DATE = re.compile(r"\d{4}(?:-\d\d)?|--.*|\d\d:.*")
_ENCODED_MONTH = re.compile(r"\d{4}-\d\d")
_TIME_OR_ZONE = re.compile(r"(?:T.*|Z|[+-]\d\d:\d\d)$")
# A reprint keeps the page numbers of its first edition in the margin: "[476] *Mr. Roe to Mr. Poe."
_OLD_PAGE_NUMBER = re.compile(r"^(?:\[[\d., ]{1,12}\] ?)?\* ?|^\[[\d., ]{1,12}\] ?")
_A_DAY = re.compile(r"\b\d\d?(?:st|nd|rd|th|d)?\b")
_LAST_OF_HEADING = 24
_MOST_DATES = 20


class HeaderReader:
    """Reads the headers of one volume, and counts their `bad_dates`."""

    def __init__(self, years: Years) -> None:
        self.bad_dates = 0
        self._years = years
        self._met_impossible = False

    def read(self, element: Element) -> Header:
        header = Header()
        datelines = [
            line
            for child in element.iterchildren(_DATELINE, _OPENER, _CLOSER)
            for line in ([child] if child.tag == _DATELINE else child.iterchildren(_DATELINE))
        ]
        places = (place for line in datelines for place in outside_notes(line, _PLACE))
        header.place = next((text_of(place).strip("[],. ") for place in places), None) or None
        if (head := next(element.iterchildren(_HEAD), None)) is not None:
            header.title = without_number(_OLD_PAGE_NUMBER.sub("", text_of(head)))
            header.names = [
                Name(text_of(name), name.get("type"), name.get("corresp", "").lstrip("#") or None)
                for name in outside_notes(head, *NAMES)
            ]
        self._met_impossible = False
        if found := self._date(datelines, head):
            header.date, header.precision = found
        else:
            self.bad_dates += self._met_impossible
        return header

    def _date(self, datelines: list[Element], head: Element | None) -> tuple[datetime.date, Precision] | None:
        """From the dateline, else the heading. The div's own range is not used: its time zone shifts the day."""
        for line in datelines if head is None else [*datelines, head]:
            own_words = without_summary if line is head else without_receipt
            dates = outside_notes(line, _DATE)
            if line is head and dates:
                title = without_summary(text_of(head))
                dates = [date for date in dates[:_MOST_DATES] if text_of(date) in title]
            for date in dates:
                if day := self._day(date, own_words(text_of(date))):
                    return day, "day"
            text = own_words(text_of(line))
            if day := self._checked(printed_date, text):
                return day, "day"
            # A month amid a heading is the paper's subject. One that ends it, after a comma, is its date.
            text = text if line is not head else text[-_LAST_OF_HEADING:].partition(", ")[2]
            months = [self._checked(printed_month, text), *(self._checked(_encoded_month, date) for date in dates)]
            if (month := next(filter(None, months), None)) and not (self._met_impossible and _A_DAY.search(text)):
                return month, "month"
        return None

    def _day(self, date: Element, text: str) -> datetime.date | None:
        encoded = self._checked(_encoded_day, date)
        # Where the two differ the attribute is usually a slip, unless the editors inferred it or converted it.
        if encoded and (date.get("ana") or "/" in text or date.get("calendar", "gregorian") != "gregorian"):
            return encoded
        printed = self._checked(printed_date, text)
        if printed and encoded and self._is_covered(encoded) and not self._is_covered(printed):
            return encoded
        return printed or encoded

    def _is_covered(self, day: datetime.date) -> bool:
        first, last = self._years
        return first is None or last is None or first - 1 <= day.year <= last + 1

    def _checked[T](self, read: Callable[[T], datetime.date | None], source: T) -> datetime.date | None:
        try:
            day = read(source)
            if day is None or is_possible(day, self._years):
                return day
        except ValueError:
            pass
        self._met_impossible = True
        return None


def outside_notes(element: Element, *tags: str) -> list[Element]:
    found = []
    for child in element:
        if (tag := child.tag) in tags:
            found.append(child)
        elif tag != NOTE and len(child):
            found += outside_notes(child, *tags)
    return found


def _encoded_day(date: Element) -> datetime.date | None:
    value = date.get("when") or date.get("from")
    if not value and (earliest := date.get("notBefore", ""))[:10] == date.get("notAfter", "")[:10]:
        value = earliest
    value = (value or "").strip()[:40]
    if not value or _PART_OF_A_DATE.fullmatch(value):
        return None
    return datetime.date.fromisoformat(_TIME_OR_ZONE.sub("", value))


def _encoded_month(date: Element) -> datetime.date | None:
    value = date.get("when", "").strip()
    return datetime.date.fromisoformat(f"{value}-01") if _ENCODED_MONTH.fullmatch(value) else None
