"""Lays out a series for templates/chart.html: shares above; regimes, documents and volumes below."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

from frus_threats.web.periods import Period, next_start

WIDTH, LEFT, RIGHT = 1100, 78, 1088
TOP, BASE = 22, 172
REGIMES, DOCUMENTS_TOP, DOCUMENTS_BASE, VOLUMES = 196, 214, 244, 252
LANE, MAX_LANES = 15, 5
Row = dict[str, Any]


class Mark(NamedTuple):
    period: Period
    left: float
    width: float
    x: float
    y: float
    off_scale: bool
    interval: tuple[float, float] | None
    bar_height: float

    @property
    def bar_top(self) -> float:
        return round(DOCUMENTS_BASE - self.bar_height, 1)


class Span(NamedTuple):
    name: str
    left: float
    width: float
    first: date
    last: date
    y: float = REGIMES


@dataclass(frozen=True)
class Chart:
    height: int
    marks: list[Mark]
    # SVG paths. A line joins neighbouring periods only, and is solid only between two that have intervals.
    solid_line: str
    dashed_line: str
    share_ticks: list[tuple[float, str]]
    time_ticks: list[tuple[float, str]]
    most_documents: int
    regimes: list[Span]
    volumes: list[Span]
    # Whether volumes overlap within a lane, so that their names would too.
    crowded: bool


def lay_out(periods: list[Period], weeks: list[Row], volumes: list[Row]) -> Chart:
    """`weeks` are the most likely rows of `regimes`, and `volumes` those of `volume_spans`, both in order of time."""
    first, stop = periods[0].start, periods[-1].stop

    def x(day: date) -> float:
        return round(LEFT + (RIGHT - LEFT) * min(max((day - first) / (stop - first), 0), 1), 1)

    ceiling, step = _share_axis(max(period.row["high"] or period.estimate for period in periods if not period.thin))

    def y(share: float) -> float:
        return round(BASE - (BASE - TOP) * min(max(share / ceiling, 0), 1), 1)

    most_documents = max(period.row["documents"] for period in periods)
    marks = [
        Mark(
            period,
            left=x(period.start),
            width=round(max(x(period.stop) - x(period.start), 0.3), 1),
            x=round((x(period.start) + x(period.stop)) / 2, 1),
            y=y(period.estimate),
            off_scale=period.estimate > ceiling,
            interval=(y(period.row["high"]), y(period.row["low"])) if period.has_interval else None,
            bar_height=round(max((DOCUMENTS_BASE - DOCUMENTS_TOP) * period.row["documents"] / most_documents, 1), 1),
        )
        for period in periods
    ]
    lines = {True: "", False: ""}
    for one, other in pairwise(marks):
        if one.period.stop == other.period.start:
            lines[one.period.has_interval and other.period.has_interval] += f"M{one.x} {one.y}L{other.x} {other.y}"
    lanes = list(_volume_lanes(volumes, x))
    return Chart(
        height=int(max((span.y for span in lanes), default=VOLUMES)) + LANE,
        marks=marks,
        solid_line=lines[True],
        dashed_line=lines[False],
        share_ticks=[(y(n * step), f"{100 * n * step:g}%") for n in range(round(ceiling / step) + 1)],
        time_ticks=[(x(day), name) for day, name in _time_ticks(first, stop)],
        most_documents=most_documents,
        regimes=[Span(name, x(start), _width(x, start, end), start, end) for name, start, end in _spells(weeks)],
        volumes=lanes,
        crowded=any(
            one.y == other.y and one.last > other.first
            for one, other in pairwise(sorted(lanes, key=lambda span: (span.y, span.first)))
        ),
    )


def _width(x: Callable[[date], float], start: date, end: date) -> float:
    return round(max(x(end) - x(start), 1), 1)


def _share_axis(highest: float) -> tuple[float, float]:
    """The top of the axis and the step between its lines."""
    step = next((step for step in (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1) if highest <= 5 * step), 0.25)
    return max(-(-highest // step), 1) * step, step


def _time_ticks(first: date, stop: date) -> list[tuple[date, str]]:
    months = range(first.year * 12 + first.month - 1, stop.year * 12 + stop.month)
    step = next((step for step in (1, 3, 6, 12, 24, 60, 120) if len(months) <= 13 * step), 600)
    days = (date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0)
    return [(day, f"{day:%b %Y}" if step < 12 else str(day.year)) for day in days if first <= day < stop]


def _spells(weeks: list[Row]) -> list[tuple[str, date, date]]:
    """Runs of one state. A week with no sentences ends a run."""
    spells: list[tuple[str, date, date]] = []
    for week in weeks:
        name, start = week["state_name"], week["period"]
        if spells and (spells[-1][0], spells[-1][2]) == (name, start):
            start = spells.pop()[1]
        spells.append((name, start, next_start(week["period"], "week")))
    return spells


def _volume_lanes(volumes: list[Row], x: Callable[[date], float]) -> Iterator[Span]:
    ends = [0.0] * MAX_LANES
    for row in volumes:
        first, last = row["first_date"], row["last_date"]
        lane = next((lane for lane, end in enumerate(ends) if end <= x(first)), ends.index(min(ends)))
        ends[lane] = max(ends[lane], x(last))
        yield Span(row["volume"], x(first), _width(x, first, last), first, last, VOLUMES + lane * LANE)
