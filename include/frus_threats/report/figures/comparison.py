"""What --compare adds to a chart over time: the differences in words, and the shares before and after an event."""

from frus_threats.errors import FrusError
from frus_threats.report.figures import shares, wording
from frus_threats.report.figures.drawing import INK, RED, Row, Spec, Symbol, names, numbers, panel, words
from frus_threats.report.figures.estimates import points
from frus_threats.report.figures.groups import (
    DIFFERENCE,
    ZERO,
    comparison_interval,
    differences_text,
    holding_text,
    is_sample,
)
from frus_threats.report.figures.periods import dates_text, day_name
from frus_threats.report.figures.picking import named_shares
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.shares import Series
from frus_threats.report.figures.timeline import Timeline, instant
from frus_threats.report.formats import listing, number
from frus_threats.tables.corpus import LATEST

LEVEL = Symbol("Share before and after", "line", RED, dash=(6, 2))
ROW_HEIGHT, HALF_A_VALUE = 29, 60
ENDS = ("estimate", "low", "high")


def compared(scope: Scope) -> tuple[list[Series], list[str]]:
    """The shares over all the chosen dates, and sentences for the caption."""
    if not scope.question.compare:
        return [], []
    # Unlike the points, these keep to the very days that were asked for.
    dates = scope.dates
    if scope.question.by:
        found = named_shares(scope, dates)
        return found, [*differences_text(scope, found), *holding_text(scope, found), _as_sample(scope)]
    [event] = scope.choices.marked
    if scope.question.against is not None:
        raise FrusError("The time after an event is compared with the time before it. Leave out --against.")
    sides = f"count(*) FILTER ({LATEST} < '{event.date}') AS before, count(*) FILTER (date >= '{event.date}') AS after"
    if not all(scope.of_documents(sides, f"WHERE date >= ? AND {LATEST} <= ?", *dates)[0].values()):
        raise FrusError(f"There are no documents on both sides of {event.date} to compare.")
    found = shares.by_group(scope, [f"date >= '{event.date}' AS after_event"], dates)
    found = [each for each in found if each.group["after_event"] is not None]
    sentences = [
        f"{wording.topic_name(*before.topic)} was {wording.share_text(before.rows[0])} before {day_name(event.date)} "
        f"and {wording.share_text(after.rows[0])} from then on{_change(scope, after.rows[0])}."
        for before, after in zip(found[::2], found[1::2], strict=True)
    ]
    return found, [*sentences, *holding_text(scope, found), _as_sample(scope)]


def _change(scope: Scope, after: Row) -> str:
    if after["difference"] is None:
        return ""
    # An adjusted difference is not the one share less the other.
    lead = ". The adjusted difference is" if scope.question.holding else ": a change of"
    return f"{lead} {wording.difference_text(scope, after)}"


def levels(timeline: Timeline, series: Series, contrasts: list[Series]) -> list[Row]:
    scope = timeline.scope
    if scope.question.by or not contrasts:
        return []
    edges = [*map(instant, (scope.dates[0], scope.choices.marked[0].date, scope.dates[1]))]
    own = [each.rows[0] for each in contrasts if each.topic == series.topic]
    return [row | {"start": start, "stop": stop} for row, start, stop in zip(own, edges, edges[1:], strict=False)]


def result_panels(timeline: Timeline, contrasts: list[Series]) -> list[Spec]:
    """For each topic, the shares before and after the event and their difference, with their values."""
    scope = timeline.scope
    if scope.question.by:
        return []
    # Its ends tell it from the line that joins the periods.
    whisker = comparison_interval(scope)._replace(colour=INK, shape="M-2,0H2M-2,-1V1M2,-1V1")
    panels = []
    for before, after in zip(contrasts[::2], contrasts[1::2], strict=True):
        rows = [_valued(name, each.rows[0]) for name, each in (("Before", before), ("After", after))]
        layers = points(timeline, rows, 40, x="estimate", y="name")
        if after.rows[0]["difference"] is not None:
            ends = (after.rows[0][f"difference{end}"] for end in ("", "_low", "_high"))
            rows.append(_valued("Difference", dict(zip(ENDS, ends, strict=True)), unit=" points"))
            layers += [
                timeline.mark(DIFFERENCE, rows[2:], x="estimate", y="name"),
                timeline.mark(ZERO, [{"at": 0}], x="at"),
            ]
        bounded = [row for row in rows if row["low"] is not None]
        ticks = [row | {"end": row[end]} for row in bounded for end in ("low", "high")]
        layers[:0] = [
            timeline.mark(whisker, bounded, {"type": "rule"}, x="low", x2="high", y="name"),
            timeline.mark(whisker, ticks, {"type": "point", "shape": "M0,-1.3V1.3"}, x="end", y="name"),
        ]
        values = [0, *(row[end] for row in rows for end in ENDS if row[end] is not None)]
        low, high = min(values), max(0.001, *values)
        # A value near an edge is written away from it.
        for row in rows:
            place = (row["estimate"] - low) / (high - low) * timeline.pixels
            align = "left" if place < HALF_A_VALUE else "right" if place > timeline.pixels - HALF_A_VALUE else "center"
            layers.append(words([row], {"align": align, "dy": -11}, x="estimate", y="name", text="text"))
        room = 0.03 * (high - low)
        x = numbers(
            "Share (%) and difference (points)",
            [low - room, high + room],
            labelExpr="format(100 * datum.value, '.2~f')",
        )
        title = f"Before and after {day_name(scope.choices.marked[0].date)}"
        title += f": {wording.shown([before.topic])}" * (len(contrasts) > 2)
        if scope.question.holding and after.rows[0]["compared"]:
            title += f" (the difference holds {listing(scope.question.holding)} fixed)"
        y = names((row["name"] for row in rows), domain=False)
        y["scale"] |= {"type": "point", "padding": 0.6}
        panels.append(panel(layers, x, y, ROW_HEIGHT * len(rows), title))
    return panels


def _valued(name: str, row: Row, unit: str = "%") -> Row:
    value, low, high = (None if row[end] is None else number(100 * row[end], 1) for end in ENDS)
    return row | {"name": name, "text": f"{value}{unit}" + f" [{low}, {high}]" * (low is not None)}


def _as_sample(scope: Scope) -> str:
    how = "also treat the documents as a sample" if is_sample(scope) else "keep to these documents"
    return f"This comparison covers{dates_text(*scope.dates).removeprefix(',')}, and its intervals {how}."
