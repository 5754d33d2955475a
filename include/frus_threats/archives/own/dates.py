"""Dates as people write them. Nothing is guessed: what one cell leaves open, the whole file or a setting decides."""

import datetime
import re
from collections.abc import Mapping
from itertools import takewhile

from dateutil.parser import parse

from frus_threats.collections import OwnFiles
from frus_threats.errors import FrusError

YEARS = range(1500, 2101)
# What people and statistics packages write where there is no date.
NO_DATE = {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "nd", "n.d.", "undated", "unknown", "-", "?", "."}
_TIME = re.compile(
    r"(?:(?<=\d)T|,? (?:at )?)\d{1,2}:\d\d(?::[\d.]+)? ?(?:[ap]\.?m\.?)? ?(?:[a-z]{1,4})?[+\d:-]*\b", re.I
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:\.0|(?:[-/._] ?| )(\d\d?)(?:(?:[-/._] ?| )(\d\d?)\.?)?)?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(?:[A-Za-z]{3,9},? )?(\d\d?)(?:[-/._] ?| )(\d\d?)(?:[-/._] ?| )(\d{4}|\d\d)")
_MISSING = re.compile(r"0+|-\d+")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_SHORT_YEAR = re.compile(r"(\d\d?\w{0,2}[ -][A-Za-z.]{3,9},?[ -]|[A-Za-z.]{3,9} \d\d?\w{0,2},? )['’]?(\d\d)")
# A part that the text does not give differs between these two.
_DEFAULTS = (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 2))


class DateReader:
    def __init__(self, written: Mapping[str, str], files: OwnFiles) -> None:
        """`written` has all dates of the files, each with a place where it stands."""
        self._first_year = files.first_year
        self._day_first = _order(written, files) if files.day_first is None else files.day_first
        self._read: dict[str, str] = {}

    def read(self, written: str) -> str:
        """As 1961-06-04, 1961-06 or 1961, and empty for none. The message of a ValueError goes on from a place."""
        if (text := _bare(written)) not in self._read:
            try:
                self._read[text] = "" if text.lower() in NO_DATE else _iso(self._parts(text))
            except (ValueError, OverflowError) as error:
                raise ValueError(f"has the date {written[:60]!r}, {self._why_not(text)}.") from error
        return self._read[text]

    def _parts(self, text: str) -> list[int]:
        if found := _YEAR_FIRST.fullmatch(text):
            # Catalogues write June 1961 as 1961-06-00.
            year, *rest = (int(part) for part in found.groups() if part)
            return [year, *takewhile(bool, rest)]
        if found := _MONTH_AND_YEAR.fullmatch(text):
            return [int(found[2]), int(found[1])]
        if found := _YEAR_LAST.fullmatch(text):
            day, month = (found[1], found[2]) if self._day_first else (found[2], found[1])
            return [self._year(found[3]), int(month), int(day)]
        if found := _SHORT_YEAR.fullmatch(text):
            text = f"{found[1]}{self._year(found[2])}"
        return _in_words(text)

    def _year(self, digits: str) -> int:
        if len(digits) == 4:
            return int(digits)
        if self._first_year is None:
            raise ValueError(digits)
        return self._first_year + (int(digits) - self._first_year) % 100

    def _why_not(self, text: str) -> str:
        short = _YEAR_LAST.fullmatch(text) or _SHORT_YEAR.fullmatch(text)
        if short and len(short.groups()[-1]) == 2 and self._first_year is None:
            return "which has no century. Write the year in full, or add `first_year: 1900` to the collection"
        if re.fullmatch(r"-?(\d{5}|\d{9,13})(\.\d+)?", text):
            return "which is a count of days or seconds. Save the column as dates, such as 1961-06-04"
        order = f", with the {'day' if self._day_first else 'month'} first" if _YEAR_LAST.fullmatch(text) else ""
        return f"which is no day, month or year from {YEARS[0]} to {YEARS[-1]}{order}. Write it as 1961-06-04"


def date_from_parts(*cells: str) -> str:
    """A year, a month and a day as one date, up to the first that is missing. Data sets write that as 0 or -9."""
    parts = [cell.removesuffix(".0") for cell in cells]
    return "-".join(takewhile(lambda part: part.lower() not in NO_DATE and not _MISSING.fullmatch(part), parts))


def first_day(date: str) -> tuple[datetime.date | None, str | None]:
    """The first day of what `DateReader.read` gave, and its precision."""
    if not date:
        return None, None
    return datetime.date.fromisoformat(f"{date}-01-01"[:10]), ("year", "month", "day")[date.count("-")]


def _bare(written: str) -> str:
    """Without the time of day. A time zone does not move the day that is written."""
    return _TIME.sub("", re.sub("[‐‑–−]", "-", " ".join(written[:100].split()))).strip("[]'")


def _order(written: Mapping[str, str], files: OwnFiles) -> bool:
    """Whether the day comes first. A date such as 25/06/1961 settles it for all the others."""
    shown: dict[bool | None, str] = {}
    for text, place in written.items():
        if found := _YEAR_LAST.fullmatch(_bare(text)):
            first, second = int(found[1]), int(found[2])
            if first != second and 0 < min(first, second) <= 12 and max(first, second) <= 31:
                shown.setdefault(None if max(first, second) <= 12 else first > 12, f"{place} has {text!r}")
    if True in shown and False in shown:
        doubt = f"The dates are in both orders: {shown[True]}, and {shown[False]}"
    elif list(shown) == [None]:
        doubt = f"No date of {files.path.name} shows whether the day or the month comes first: {shown[None]}"
    else:
        return True in shown
    raise FrusError(f"{doubt}. Add `dates: day-first` or `dates: month-first` beside `{files.kind}:`.")


def _in_words(text: str) -> list[int]:
    """A date that names its month. dateutil would fill in what is missing, and take any number for a year."""
    one, other = (parse(text, default=default, ignoretz=True) for default in _DEFAULTS)
    numbers = re.findall(r"\d+", text)
    parts = [one.year, one.month] + [one.day] * (len(numbers) > 1)
    agree = [other.year, other.month, other.day][: len(parts)] == parts
    if not agree or len(numbers) > 2 or str(one.year) not in numbers or not re.search("[A-Za-z]{3}", text):
        raise ValueError(text)
    return parts


def _iso(parts: list[int]) -> str:
    year, month, day = [*parts, 1, 1][:3]
    if year not in YEARS:
        raise ValueError(year)
    return datetime.date(year, month, day).isoformat()[: 1 + 3 * len(parts)]
