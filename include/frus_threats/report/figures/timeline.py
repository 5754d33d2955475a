"""What every chart over time has: its axis, its events, and beneath them the documents and volumes."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache
from math import ceil
from typing import Any

from frus_threats.collections import is_own
from frus_threats.report.figures import wording
from frus_threats.report.figures.coverage import missing_volumes
from frus_threats.report.figures.drawing import (
    GREY,
    INK,
    LETTER_WIDTH,
    PALE,
    Drawing,
    Row,
    Spec,
    Symbol,
    free_lanes,
    numbers,
    panel,
    words,
)
from frus_threats.report.figures.estimates import Link
from frus_threats.report.figures.figure import PIXELS_AN_INCH
from frus_threats.report.figures.periods import DAYS, MONTHS, next_start, period_name
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.shares import Series
from frus_threats.report.formats import volume_name

EVENT = Symbol("Event", "rule", INK, dash=(3, 2), rank=2)
LOADED = Symbol("Volume", "rect", PALE, rank=4)
MISSING = Symbol("Missing volume", "rect", GREY, hollow=True, dash=(2, 2), rank=4)
LANE, MOST_LANES, MOST_EVENT_LANES = 14, 6, 4
TICK_WIDTH, MONTHS_A_TICK = 62, (1, 2, 3, 6, 12, 24, 60, 120, 240)
# With more periods than this, each is too thin to point at.
MOST_TARGETS = 1000
EPOCH = date(1970, 1, 1).toordinal()
STRIP_TITLE = {"titleAngle": 0, "titleAlign": "right", "titleBaseline": "middle", "titleX": -8, "titleColor": GREY}


def instant(day: date) -> int:
    """As JavaScript counts time. The axis is one of plain numbers, so no time zone can shift a date."""
    return (day.toordinal() - EPOCH) * 86_400_000


class Timeline(Drawing):
    def __init__(self, scope: Scope, margin: int) -> None:
        super().__init__(margin)
        self.scope = scope
        self.first, last = scope.window(scope.grain)
        self.stop = last + timedelta(1)
        self.pixels = scope.choices.width * PIXELS_AN_INCH - margin
        self.event_list = ""

    def place(self, rows: Iterable[Row], grain: str | None = None) -> list[Row]:
        """Gives each period its `start`, `middle` and `stop` on the axis."""
        grain = grain or self.scope.grain
        return [row | bounds_of(row["period"], grain) for row in rows]

    def leads(self, series: Series, link: Link | None) -> list[Row]:
        """For a page: each period with its figures in words, and the address of its sentences."""
        if not link:
            return []
        grain, name, shared = self.scope.grain, wording.topic_name(*series.topic), series.columns
        if (self.stop - self.first).days / DAYS[grain] <= MOST_TARGETS:
            rows = self.place(series.rows)
            tips = [f"{period_name(row['period'], grain)}: {wording.evidence_text(row)}" for row in rows]
        else:
            years = sorted({row["period"].year for row in series.rows})
            rows = self.place(({"period": date(year, 1, 1), "grain": "year"} for year in years), "year")
            tips = [f"{year}. Narrow the dates to point at one {grain}" for year in years]
        return [
            row | {"tip": f"{name}, {tip}", "link": link(shared | row)} for row, tip in zip(rows, tips, strict=True)
        ]

    def panel(self, layers: Iterable[Spec], y: Spec, height: float, title: str = "", *, dated: bool = False) -> Spec:
        """Only a `dated` one has the axis."""
        x = numbers(None, [instant(self.first), instant(self.stop)])
        return panel(layers, x | {"axis": self._axis() if dated else None}, y, height, title)

    def event_lines(self) -> Spec:
        rows = [{"at": instant(event.date)} for event in self.scope.events]
        return self.mark(EVENT, rows, {"strokeWidth": 0.8}, x="at")

    def event_names(self) -> list[Spec]:
        """A panel above the others. Names that would crowd it become numbers, which `event_list` explains."""
        events = self.scope.events
        if not events:
            return []
        rows = self._named_events()
        if not all(row["fits"] and row["top"] <= MOST_EVENT_LANES for row in rows):
            rows = self._numbered_events()
            listed = (f"({count}) {event.name}, {event.when}" for count, event in enumerate(events, 1))
            self.event_list = f"Events: {'; '.join(listed)}."
        lanes = max(row["top"] for row in rows)
        # The lines run on into the gap above the next panel.
        layers = [self.mark(EVENT, rows, {"strokeWidth": 0.8}, x="at", y="line", y2={"value": lanes * LANE + 10})]
        for side, gap in (("left", 3), ("center", 0), ("right", -3)):
            style = {"align": side, "dx": gap, "baseline": "top"}
            layers.append(words([row for row in rows if row["side"] == side], style, x="at", y="top", text="text"))
        return [self.panel(layers, numbers(None, [0, lanes]) | {"axis": None}, lanes * LANE)]

    def footing(self) -> list[Spec]:
        """A jump in a series where documents are few, or where a volume ends, may be the editors' doing."""
        if not self.scope.choices.strips:
            return []
        counts = self.place(self.scope.documents(self.scope.grain))
        most = max((row["documents"] for row in counts), default=1)
        bars = Symbol(f"Documents per {self.scope.grain}", "rect", GREY, rank=4)
        layers = [self.mark(bars, counts, x="start", x2="stop", y="documents", y2={"datum": 0})]
        y = numbers("Documents", [0, most], values=[most], format=",d", domain=False, titleY=19, **STRIP_TITLE)
        return [self.panel(layers, y, 24), *self._volumes()]

    def _volumes(self) -> list[Spec]:
        rows: list[Row] = [
            {"name": volume_name(row["volume"]).removeprefix("frus"), "symbol": symbol, "first": first, "stop": stop}
            for symbol, volumes in ((LOADED, self.scope.volumes), (MISSING, missing_volumes(self.scope)))
            for row in volumes
            if row["first"] and not is_own(row["volume"])
            for first, stop in [(max(row["first"], self.first), min(row["last"] + timedelta(1), self.stop))]
            if first < stop
        ]
        rows.sort(key=lambda row: row["first"])
        spans = [(self._pixel(row["first"]), self._pixel(row["stop"])) for row in rows]
        lanes = free_lanes(spans)
        if not lanes:
            return []
        count = max(lanes) + 1
        for row, lane, (left, right) in zip(rows, lanes, spans, strict=True):
            row |= {"left": instant(row["first"]), "right": instant(row["stop"]), "top": lane + 0.05}
            row |= {
                "bottom": lane + 0.95,
                "named": count <= MOST_LANES and right - left > len(row["name"]) * LETTER_WIDTH + 4,
            }
        box: dict[str, Any] = {"x": "left", "x2": "right", "y": "top", "y2": "bottom"}
        layers = [
            self.mark(symbol, [row for row in rows if row["symbol"] == symbol], style, **box)
            for symbol, style in ((LOADED, {"x2Offset": -1}), (MISSING, {"strokeWidth": 0.7, "x2Offset": -1}))
        ]
        style = {"align": "left", "baseline": "top", "dx": 3, "dy": 2, "fontSize": 10}
        layers.append(words([row for row in rows if row["named"]], style, x="left", y="top", text="name"))
        y = numbers("Volumes", [count, 0], values=[], domain=False, **STRIP_TITLE)
        return [self.panel(layers, y, min(count, MOST_LANES) * LANE)]

    def _named_events(self) -> list[Row]:
        """From the last event back, each name stands above those that it would touch, and so above their lines."""
        rows: list[Row] = []
        for event in reversed(self.scope.events):
            at, width = self._pixel(event.date), len(event.name) * LETTER_WIDTH + 6
            side, left = ("left", at) if at + width <= self.pixels else ("right", at - width)
            touched = [row for row in rows if row["left"] < left + width and left < row["right"]]
            top = max((row["top"] for row in touched), default=0) + 1
            fits = left >= 0 and not any(row["left"] < at < row["right"] for row in touched)
            rows.append({"at": instant(event.date), "text": event.name, "side": side, "top": top, "line": top})
            rows[-1] |= {"left": left, "right": left + width, "fits": fits}
        return rows

    def _numbered_events(self) -> list[Row]:
        events = self.scope.events
        half = len(str(len(events))) * LETTER_WIDTH / 2 + 1
        lanes = free_lanes([(at - half, at + half) for at in (self._pixel(event.date) for event in events)])
        return [
            {"at": instant(event.date), "text": str(count), "side": "center", "top": lane + 1, "line": 0}
            for count, (event, lane) in enumerate(zip(events, lanes, strict=True), 1)
        ]

    def _pixel(self, day: date) -> float:
        return self.pixels * (day - self.first).days / (self.stop - self.first).days

    def _axis(self) -> Spec:
        days, room = (self.stop - self.first).days, self.pixels / TICK_WIDTH
        if days < 100 and self.scope.grain == "week":
            ticks = [self.first + timedelta(day) for day in range(0, days, 7 * ceil(1.5 * days / 7 / room))]
            format = "%-d %b %Y"
        else:
            months = range(self.first.year * 12 + self.first.month - 1, self.stop.year * 12 + self.stop.month)
            steps = (step for step in MONTHS_A_TICK if step >= MONTHS.get(self.scope.grain, 1))
            step = next((step for step in steps if len(months) / step <= room * (1 if step < 12 else 1.5)), 600)
            ticks = [date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0]
            format = "%b %Y" if step < 12 else "%Y"
        values = [instant(day) for day in ticks if self.first <= day < self.stop]
        labels = {"labelExpr": f"utcFormat(datum.value, '{format}')", "labelFlush": False}
        return {"title": None, "values": values, "tickCount": len(values) + 1, **labels}


@cache
def bounds_of(period: date, grain: str) -> Row:
    start, stop = instant(period), instant(next_start(period, grain))
    return {"start": start, "middle": (start + stop) // 2, "stop": stop}
