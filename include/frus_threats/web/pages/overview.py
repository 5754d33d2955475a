"""The series of every collection."""

from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, Response
from markupsafe import Markup

from frus_threats.corpus.actors import UNITED_STATES
from frus_threats.errors import FrusError
from frus_threats.report.figures.choices import Choices
from frus_threats.report.figures.periods import GRAINS, Grain
from frus_threats.web import charts
from frus_threats.web.feared import feared_in
from frus_threats.web.page_context import PageContext
from frus_threats.web.pages.models import classifier_in_use, model_history, model_in_use

router = APIRouter()


@router.get("/")
def overview(
    context: PageContext,
    construct: str = "threat",
    grain: Grain | None = None,
    whose: Literal["american", "anyone"] = "american",
) -> Response:
    by_pair = context.construct(construct) == "threat" and whose == "american"
    feared = {name: feared_in(context.snapshot, name) if by_pair else [] for name in context.collections}
    most_feared = {name: sources[0]["source"] for name, sources in feared.items() if sources}
    status = context.status
    return context.page(
        "overview.html",
        construct=construct,
        grain=grain,
        grains=GRAINS,
        status=status,
        whose=whose,
        by_pair=by_pair,
        feared=feared,
        most_feared=most_feared,
        perceiver=UNITED_STATES,
        figures={name: _chart(context, name, construct, grain, most_feared.get(name)) for name in context.collections},
        in_use=model_in_use(context.snapshot),
        model=classifier_in_use(context.snapshot, construct),
        history=[row for row in model_history(context.snapshot) if row["construct"] == construct],
    )


def overview_choices(collection: str, construct: str, grain: str | None, source: str | None) -> Choices:
    return Choices().with_options(
        collection=collection,
        constructs=(construct,),
        perceiver=source and UNITED_STATES,
        source=source,
        grain=grain,
        regimes=True,
    )


def _chart(context: PageContext, collection: str, construct: str, grain: str | None, source: str | None) -> Markup:
    """The same for every user, so it is laid out once."""
    choices = overview_choices(collection, construct, grain, source)

    def drawn() -> Markup:
        measured = "SELECT 1 FROM series WHERE collection = ? AND construct = ? AND grain = coalesce(?, grain) LIMIT 1"
        # A collection that was just redefined may have lost the documents that its series is of.
        with suppress(FrusError):
            if context.snapshot.rows(measured, [collection, construct, grain]):
                return charts.markup(charts.lay_out(context, choices))
        return Markup()

    return context.snapshot.remember(charts.cache_key(context, choices), drawn)
