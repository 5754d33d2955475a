"""A date as a user types it."""

import calendar
import re
from datetime import date

from frus_threats.errors import FrusError


def date_span(text: str) -> tuple[date, date]:
    """The first and last day of a year, a month or a day."""
    try:
        year, *rest = (int(number) for number in re.split("[-/.]", text))
        if year < 1000 or len(rest) > 2:
            raise ValueError
        if not rest:
            return date(year, 1, 1), date(year, 12, 31)
        first = date(year, rest[0], rest[1] if rest[1:] else 1)
        return first, first if rest[1:] else first.replace(day=calendar.monthrange(year, rest[0])[1])
    except ValueError, OverflowError:
        raise FrusError(f"“{text}” is not a date. Write 1958, 1958-11 or 1958-11-27.") from None
