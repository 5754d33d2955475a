"""One figure of the user's choosing, to read, to follow down to its sentences, and to save."""

import threading
from collections.abc import Hashable
from typing import Any, Literal

from cachetools import LRUCache
from fastapi import APIRouter, Response

from frus_threats.errors import FrusError
from frus_threats.report.figures.choices import Choices
from frus_threats.report.figures.periods import GRAINS
from frus_threats.report.figures.shares import is_stored
from frus_threats.report.formats import file_name
from frus_threats.tables.attributions import UNKNOWN
from frus_threats.tables.dyads import OTHER
from frus_threats.web import charts, figure_form
from frus_threats.web.page_context import PageContext
from frus_threats.web.pages.models import classifier_in_use

router = APIRouter()

MEDIA_TYPES = {
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "png": "image/png",
    "csv": "text/csv",
    "txt": "text/plain",
}
MOST_PAIRS, MOST_KEPT = 10, 16
PAIRS = """
    SELECT perceiver, source FROM dyad_series WHERE collection = ? AND grain = 'year' AND perceiver != ?
    GROUP BY perceiver, source ORDER BY sum(expected) DESC, perceiver, source
"""
# An estimate can take a gigabyte, so they take turns.
_estimating = threading.Lock()


@router.get("/figure")
def figure_page(
    context: PageContext, format: Literal["part", "svg", "pdf", "png", "csv", "txt"] | None = None
) -> Response:
    """A figure that needs the estimator takes seconds, so its page comes first, and then asks for that `part`."""
    form = context.request.query_params
    collection = form.get("collection") or max(context.sizes, key=context.sizes.__getitem__, default="")
    values: dict[str, Any] = {"form": form, "chart": None, "problem": None}
    try:
        if not collection:
            raise FrusError("No collection is loaded yet.")
        choices = figure_form.read_choices(context, form, context.collection(collection))
        if format in MEDIA_TYPES:
            return _download(_chart(context, choices), format)
        if format or is_stored(choices):
            chart = _chart(context, choices)
            values |= {"chart": chart, "drawn": charts.markup(chart), "command": figure_form.command(choices)}
    except FrusError as error:
        if format in MEDIA_TYPES:
            raise
        values["problem"] = figure_form.in_the_forms_words(str(error))
    values["address"] = f"{context.url('figure')}?{form}".removesuffix("&format=part")
    status = 400 if values["problem"] and form else 200
    if format:
        return context.page("figure_part.html", status, **values)
    return context.page("figure.html", status, **values, **_options(context, collection))


@router.get("/vega.js")
def vega() -> Response:
    return Response(
        charts.vega_script(), media_type="text/javascript", headers={"Cache-Control": "private, max-age=31536000"}
    )


def _chart(context: PageContext, choices: Choices) -> charts.Chart:
    side = context.request.query_params.get("side", "") if choices.question.where else ""
    if is_stored(choices):
        return charts.lay_out(context, choices, side)
    kept: LRUCache[Hashable, charts.Chart] = context.snapshot.remember("figures", lambda: LRUCache(MOST_KEPT))
    with _estimating:
        if (key := charts.cache_key(context, choices)) not in kept:
            kept[key] = charts.lay_out(context, choices, side)
        return kept[key]


def _download(chart: charts.Chart, kind: str) -> Response:
    choices = chart.scope.choices
    beside = {"csv": "-data", "txt": "-caption"}.get(kind, "")
    name = file_name(str(choices.question.collection), *choices.constructs) + beside
    headers = {"Content-Disposition": f'attachment; filename="{name}.{kind}"'}
    return Response(chart.figure.content(kind), media_type=MEDIA_TYPES[kind], headers=headers)


def _options(context: PageContext, collection: str) -> dict[str, Any]:
    """What the form offers."""
    snapshot, construct = context.snapshot, context.request.query_params.get("construct", "threat")
    pairs = snapshot.remember(("pairs", collection), lambda: snapshot.rows(PAIRS, [collection, OTHER]))
    named = [figure_form.PAIR_MARK.join(row.values()) for row in pairs if UNKNOWN not in row.values()]
    return {
        "collection": collection,
        "views": figure_form.VIEWS,
        "grains": GRAINS,
        "groupings": figure_form.groupings(context, collection),
        "perceivers": sorted({row["perceiver"] for row in pairs}),
        "sources": sorted({row["source"] for row in pairs}),
        "pairs": [*dict.fromkeys([*named[:MOST_PAIRS], *context.request.query_params.getlist("pair")])],
        "timelines": snapshot.column("SELECT DISTINCT timeline FROM events ORDER BY 1"),
        "model": classifier_in_use(snapshot, construct),
    }
