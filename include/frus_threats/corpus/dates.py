"""The day that a dateline or heading prints."""

import datetime
import re
from contextlib import suppress

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
MONTH = (
    r"(Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_DAY = r"(\d{1,2})(?:st|nd|rd|th|d)?"
_UNTIL = rf"(?:(?: ?[-–—/] ?|,? and |, | to )(?:{MONTH} )?\d{{1,2}}){{0,4}}"
# Not the hour of "July 9, 0900" or "July 9, 1930Z".
_FULL_YEAR = r"(1[6-9]\d\d|20\d\d)(?!\d| ?(?:Z|hours|hrs)\b)"
_MONTH_FIRST = re.compile(rf"\b{MONTH} ?{_DAY}{_UNTIL}[,.]? ?{_FULL_YEAR}", re.IGNORECASE)
_DAY_FIRST = re.compile(rf"\b{_DAY}(?:[-–]\d{{1,2}})? {MONTH},? {_FULL_YEAR}", re.IGNORECASE)
_YEAR = re.compile(r"[0-9][0-9]{3}")
_CORRECTION = re.compile(r" \[(?<=\d \[)\d{1,2}\??\]")
_DAY_ALONE = re.compile(rf"\b{MONTH} (\d{{1,2}})\b")
_MONTH_ALONE = re.compile(rf"{MONTH} (\d{{4}})")


def printed_date(text: str) -> datetime.date | None:
    """The first day in "May 4, 1961", "4 May 1961" or "May 4–6, 1961". Raises ValueError for February 30."""
    if not _YEAR.search(text):
        return None
    text = _CORRECTION.sub("", text).replace("[", "").replace("]", "")
    if found := _MONTH_FIRST.search(text):
        month, day, last_month, year = found.groups()
    elif found := _DAY_FIRST.search(text):
        (day, month, year), last_month = found.groups(), None
    else:
        return None
    first, last = (month_number(name) for name in (month, last_month or month))
    return datetime.date(int(year) - (last < first), first, int(day))


def date_in_chapter(title: str, chapter: str) -> datetime.date | None:
    """The day of "Telegram, May 24." in the chapter "May 1961", as the microfiche supplements print it."""
    day, month = _DAY_ALONE.search(title), _MONTH_ALONE.fullmatch(chapter)
    if not day or not month or month_number(day[1]) != month_number(month[1]):
        return None
    with suppress(ValueError):
        return datetime.date(int(month[2]), month_number(month[1]), int(day[2]))
    return None


def month_number(name: str) -> int:
    return _MONTHS.index(name[:3].casefold()) + 1
