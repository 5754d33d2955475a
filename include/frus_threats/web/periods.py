"""The periods of a series: their names, their ends, and which of them are peaks."""

from dataclasses import dataclass
from datetime import date, timedelta
from statistics import median
from typing import Any, Literal, get_args

from frus_threats.report.formats import percent
from frus_threats.report.periods import MONTHS, enough_sentences
from frus_threats.web.rendering import counted, day

Grain = Literal["week", "month", "quarter", "year"]
GRAINS = get_args(Grain)
PEAKS = 4


@dataclass
class Period:
    """A row of `series`, with what a page adds to it."""

    row: dict[str, Any]
    start: date
    stop: date
    name: str
    thin: bool
    peak: int | None = None

    @property
    def last_day(self) -> date:
        return self.stop - timedelta(1)

    @property
    def estimate(self) -> float:
        return self.row["estimate"]

    @property
    def has_interval(self) -> bool:
        return self.row["low"] is not None

    @property
    def summary(self) -> str:
        row = self.row
        error = f"{percent(row['low'])} to {percent(row['high'])}" if self.has_interval else "uncorrected"
        error += ", borrowed" * (row["method"] == "borrowed")
        size = f"{counted(row['sentences'], 'sentence')} in {counted(row['documents'], 'document')}"
        return f"{self.name}: {percent(self.estimate)} ({error}) of {size}"


def periods_of(rows: list[dict[str, Any]], grain: Grain) -> list[Period]:
    """Takes one series in order of time, and ranks its highest local maxima above the median as peaks."""
    enough = enough_sentences(row["sentences"] for row in rows)
    periods = [
        Period(row, start, next_start(start, grain), _name(start, grain), thin=row["sentences"] < enough)
        for row in rows
        for start in [row["period"]]
    ]
    solid = [period for period in periods if not period.thin]
    ordinary = median(period.estimate for period in solid)
    summits = [
        period
        for at, period in enumerate(solid)
        if period.estimate > ordinary and period is max(solid[max(at - 1, 0) : at + 2], key=lambda near: near.estimate)
    ]
    for rank, period in enumerate(sorted(summits, key=lambda period: -period.estimate)[:PEAKS], 1):
        period.peak = rank
    return periods


def next_start(start: date, grain: Grain) -> date:
    if grain == "week":
        return start + timedelta(7)
    years, month = divmod(start.month - 1 + MONTHS[grain], 12)
    return date(start.year + years, month + 1, 1)


def _name(start: date, grain: Grain) -> str:
    if grain == "week":
        return f"Week of {day(start)}"
    return {"month": f"{start:%B} ", "quarter": f"Q{(start.month + 2) // 3} ", "year": ""}[grain] + str(start.year)
