"""A figure as a page shows it. The server lays it out, and the browser draws it at the window's width."""

import threading
from collections.abc import Callable, Hashable
from datetime import date
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

from cachetools import LRUCache, cached
from markupsafe import Markup

from frus_threats.report.figures.choices import Choices
from frus_threats.report.figures.choosing import draw
from frus_threats.report.figures.drawing import Row
from frus_threats.report.figures.estimates import Link
from frus_threats.report.figures.figure import Figure
from frus_threats.report.figures.periods import last_day, peaks, period_name
from frus_threats.report.figures.scope import Query, Scope
from frus_threats.report.formats import value_name
from frus_threats.store.snapshot import Snapshot
from frus_threats.web.page_context import PageContext
from frus_threats.web.rendering import TEMPLATES

MOST_PEAKS = 4
# Twice what is read ahead for the whole archive. A row takes under a kilobyte.
MOST_ROWS_KEPT = 250_000
# The columns of a figure's data that search can filter by.
SEARCHABLE = ("collection", "construct", "perceiver", "source", "domain", "side", "kind")

TEMPLATES.globals["vega_version"] = version("vl-convert-python")
TEMPLATES.filters.update(value_name=value_name, period_name=period_name)


class Chart(NamedTuple):
    figure: Figure
    scope: Scope
    link: Link


def scope_of(context: PageContext, choices: Choices) -> Scope:
    return Scope(context.present_store, queries_of(context.snapshot), choices)


def cache_key(context: PageContext, choices: Choices) -> Hashable:
    """A codebook is rewritten in the journal, which changes a figure's notes and not the snapshot."""
    return choices, *map(context.outdated.get, choices.constructs)


def lay_out(context: PageContext, choices: Choices, side: str = "") -> Chart:
    """`side` is the one that the choices keep to, if any."""
    scope = scope_of(context, choices)
    search = cache(lambda *filters: context.url("search", order="score", **dict(filters)))
    link = _link(scope, search, {"collection": choices.question.collection, "side": side})
    return Chart(draw(scope, link), scope, link)


def markup(chart: Chart) -> Markup:
    figure, choices = chart.figure, chart.scope.choices
    is_one_series = not (choices.question.by or choices.who_fears_whom or len(choices.actors) > 1)
    periods = [row for row in figure.rows if row["period"]] if is_one_series else []
    highest = [row | {"name": period_name(row["period"], chart.scope.grain)} for row in peaks(periods, MOST_PEAKS)]
    return Markup(TEMPLATES.get_template("chart.html").render(figure=figure, peaks=highest, link=chart.link))


@cache
def vega_script() -> bytes:
    """Vega and Vega-Lite as vl-convert carries them, so a page draws with the code that saves, and loads nothing."""
    import vl_convert

    return vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]


def queries_of(snapshot: Snapshot) -> Query:
    """Figures of one collection ask much the same, such as which volumes it has."""

    def remembering() -> Query:
        kept: LRUCache = LRUCache(MOST_ROWS_KEPT, getsizeof=lambda rows: len(rows) + 10)
        return cached(kept, key=lambda *given: repr(given), lock=threading.Lock())(snapshot.rows)

    return snapshot.remember("queries of figures", remembering)


def _link(scope: Scope, search: Callable[..., str], fixed: Row) -> Link:
    choices = scope.choices

    def link(row: Row) -> str | None:
        if not all(name in SEARCHABLE and row[name] for name in choices.question.by):
            return None
        first, last = choices.first, choices.last
        if period := row.get("period"):
            first, last = period, last_day(period, row.get("grain") or scope.grain)
        elif (after := row.get("after_event")) is not None:
            day = choices.marked[0].date
            first, last = (day, last) if after else (first, day - date.resolution)
        filters = fixed | {name: row[name] for name in SEARCHABLE if row.get(name)}
        # Where nothing is flagged, the likeliest sentences are still worth a look.
        flagged = "on" if row.get("flagged", 1) else ""
        dates = f"&from={first}" * (first != date.min) + f"&to={last}" * (last != date.max)
        return search(*filters.items(), ("flagged", flagged)) + dates

    return link
