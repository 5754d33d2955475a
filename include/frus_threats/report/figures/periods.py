"""The periods of a series: their bounds, their names, and which have too few sentences to judge."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from statistics import median
from typing import Literal, get_args

from frus_threats.questions.columns import PERIODS
from frus_threats.report.figures.drawing import Row

Grain = Literal["week", "month", "quarter", "year"]
GRAINS: tuple[str, ...] = get_args(Grain)
DAYS = {"week": 7, "month": 30.4, "quarter": 91.3, "year": 365.25}
MONTHS = {"month": 1, "quarter": 3, "year": 12}
FEW_SENTENCES, FEW_AS_SHARE_OF_USUAL, PLENTY = 50, 0.25, 500


def period_sql(grain: str) -> str:
    """The first day of a document's period. Null if its date is too vague."""
    return "date_trunc('year', date)::DATE" if grain == "year" else PERIODS[grain]


def start_of(day: date, grain: str) -> date:
    if grain == "week":
        return day - timedelta(day.weekday())
    return date(day.year, day.month - (day.month - 1) % MONTHS[grain], 1)


@cache
def next_start(start: date, grain: str) -> date:
    return start_of(start + timedelta(DAYS[grain] + 3), grain)


def last_day(start: date, grain: str) -> date:
    return next_start(start, grain) - timedelta(1)


def day_name(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def dates_text(first: date, last: date) -> str:
    if (first, last) == (date.min, date.max):
        return ""
    is_whole_years = (first.month, first.day, last.month, last.day) == (1, 1, 12, 31)
    start, end = (str(day.year) if is_whole_years else day_name(day) for day in (first, last))
    if first == date.min or last == date.max:
        return f", up to {end}" if first == date.min else f", from {start}"
    return f", {start}" if start == end else f", {start} to {end}"


def period_name(start: date, grain: str) -> str:
    if grain == "week":
        return f"the week of {day_name(start)}"
    return {"month": f"{start:%B} ", "quarter": f"Q{(start.month + 2) // 3} ", "year": ""}[grain] + str(start.year)


def enough_sentences(rows: Sequence[Row]) -> float:
    """In a period with fewer, or far fewer than usual, one short memo can look like a crisis."""
    usual = median(row["sentences"] for row in rows)
    return max(min(FEW_AS_SHARE_OF_USUAL * usual, PLENTY), min(FEW_SENTENCES, usual / 2))


def has_gap(rows: Sequence[Row], window: tuple[date, date], grain: str) -> bool:
    """Whether a series, in order of time, lacks any period of the window."""
    starts = [window[0], *(next_start(row["period"], grain) for row in rows)]
    return starts != [*(row["period"] for row in rows), window[1] + timedelta(1)]


def peaks(rows: Sequence[Row], most: int) -> list[Row]:
    """The highest local maxima above the median, of a series in order of time."""
    solid = [row for row in rows if not row["few_sentences"]]
    shares = [row["estimate"] for row in solid]
    ordinary = median(shares or [0])
    summits = [row for at, row in enumerate(solid) if ordinary < shares[at] == max(shares[max(at - 1, 0) : at + 2])]
    return sorted(summits, key=lambda row: -row["estimate"])[:most]
