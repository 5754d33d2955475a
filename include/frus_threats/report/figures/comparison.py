"""What --compare adds to a chart over time: the differences in words, and the levels before and after an event."""

from frus_threats.errors import FrusError
from frus_threats.report.figures import shares, wording
from frus_threats.report.figures.drawing import RED, Row, Symbol
from frus_threats.report.figures.groups import differences_text
from frus_threats.report.figures.periods import dates_text, day_name
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.shares import Series
from frus_threats.report.figures.timeline import Timeline, instant
from frus_threats.report.formats import listing

LEVEL = Symbol("Share before and after", "line", RED, dash=(6, 2))


def compared(scope: Scope) -> tuple[list[Series], list[str]]:
    """The shares over all the chosen dates, and sentences for the caption."""
    if not scope.question.compare:
        return [], []
    # Unlike the points, these keep to the very days that were asked for.
    dates = scope.dates
    if scope.question.by:
        found = shares.by_group(scope, scope.question.by, dates)
        return found, [*differences_text(found), _as_sample(scope)]
    [event] = scope.choices.marked
    if scope.question.against is not None:
        raise FrusError("The time after an event is compared with the time before it. Leave out --against.")
    sides = scope.of_documents(f"DISTINCT date >= '{event.date}'", "WHERE date BETWEEN ? AND ?", *dates)
    if len(sides) < 2:
        raise FrusError(f"There are no documents on both sides of {event.date} to compare.")
    found = shares.by_group(scope, [f"date >= '{event.date}' AS after_event"], dates)
    sentences = [
        f"{wording.topic_name(*before.topic)} was {wording.share_text(before.rows[0])} before {day_name(event.date)} "
        f"and {wording.share_text(after.rows[0])} from then on: a change of {wording.difference_text(after.rows[0])}."
        for before, after in zip(found[::2], found[1::2], strict=True)
        if after.rows[0]["difference"] is not None
    ]
    return found, [*sentences, _as_sample(scope)]


def levels(timeline: Timeline, series: Series, contrasts: list[Series]) -> list[Row]:
    scope = timeline.scope
    if scope.question.by or not contrasts:
        return []
    edges = [*map(instant, (scope.dates[0], scope.choices.marked[0].date, scope.dates[1]))]
    own = [each.rows[0] for each in contrasts if each.topic == series.topic]
    return [row | {"start": start, "stop": stop} for row, start, stop in zip(own, edges, edges[1:], strict=False)]


def _as_sample(scope: Scope) -> str:
    how = (
        "keeps to the printed documents" if scope.question.interval == "printed" else "treats the documents as a sample"
    )
    held = f", holds {listing(scope.question.holding)} fixed" * bool(scope.question.holding)
    return f"This comparison covers{dates_text(*scope.dates).removeprefix(',')}{held}, and {how}."
