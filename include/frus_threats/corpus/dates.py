"""The day that a dateline or heading prints."""

import datetime
import re

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    r"(Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_DAY = r"(\d{1,2})(?:st|nd|rd|th|d)?"
_UNTIL = rf"(?:(?: ?[-–—/] ?|,? and |, | to )(?:{_MONTH} )?\d{{1,2}}){{0,4}}"
_MONTH_FIRST = re.compile(rf"\b{_MONTH} ?{_DAY}{_UNTIL}[,.]? ?(\d{{4}})(?!\d)", re.IGNORECASE)
_DAY_FIRST = re.compile(rf"\b{_DAY}(?:[-–]\d{{1,2}})? {_MONTH},? (\d{{4}})(?!\d)", re.IGNORECASE)


def printed_date(text: str) -> datetime.date | None:
    """The first day in "May 4, 1961", "4 May 1961" or "May 4–6, 1961". Raises ValueError for February 30."""
    text = text.replace("[", "").replace("]", "")
    if found := _MONTH_FIRST.search(text):
        month, day, last_month, year = found.groups()
    elif found := _DAY_FIRST.search(text):
        (day, month, year), last_month = found.groups(), None
    else:
        return None
    first, last = (_MONTHS.index(name[:3].casefold()) + 1 for name in (month, last_month or month))
    return datetime.date(int(year) - (last < first), first, int(day))
