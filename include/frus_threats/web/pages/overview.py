"""The series of every collection, and one collection's periods as a table."""

from typing import Literal

from fastapi import APIRouter, Response
from markupsafe import Markup

from frus_threats.corpus.actors import UNITED_STATES
from frus_threats.web import chart
from frus_threats.web.feared import PAIR_SERIES, feared_in
from frus_threats.web.page_context import PageContext
from frus_threats.web.pages.models import classifier_in_use, model_history, model_in_use
from frus_threats.web.periods import GRAINS, Grain, Period, periods_of
from frus_threats.web.rendering import TEMPLATES

router = APIRouter()

DEFAULT_GRAIN: Grain = "quarter"
# A perceiver and a source. None for anyone's fear of anyone.
type Pair = tuple[str, str] | None


@router.get("/")
def overview(
    context: PageContext,
    construct: str = "threat",
    grain: Grain = DEFAULT_GRAIN,
    whose: Literal["american", "anyone"] = "american",
) -> Response:
    by_pair = context.construct(construct) == "threat" and whose == "american"
    feared = {name: feared_in(context.snapshot, name) if by_pair else [] for name in context.collections}
    pairs = {name: (UNITED_STATES, sources[0]["source"]) for name, sources in feared.items() if sources}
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
        pairs=pairs,
        figures={name: _figure(context, name, construct, grain, pairs.get(name)) for name in context.collections},
        in_use=model_in_use(context.snapshot),
        model=classifier_in_use(context.snapshot, construct),
        history=[row for row in model_history(context.snapshot) if row["construct"] == construct],
    )


@router.get("/series/{collection}")
def series(
    context: PageContext,
    collection: str,
    construct: str = "threat",
    grain: Grain = DEFAULT_GRAIN,
    perceiver: str = UNITED_STATES,
    source: str = "",
) -> Response:
    pair = (perceiver, source) if source and construct == "threat" else None
    chosen = context.collection(collection), context.construct(construct), grain, pair
    return context.page(
        "series.html",
        collection=collection,
        pair=pair,
        construct=construct,
        grain=grain,
        grains=GRAINS,
        model=classifier_in_use(context.snapshot, construct),
        figure=_figure(context, *chosen),
        table=context.snapshot.remember(("periods", *chosen), lambda: _render(context, "periods.html", *chosen)),
    )


def _figure(context: PageContext, collection: str, construct: str, grain: Grain, pair: Pair) -> Markup:
    """The same for every user, and a weekly series has a thousand marks: so it is drawn once."""
    chosen = collection, construct, grain, pair
    return context.snapshot.remember(("figure", *chosen), lambda: _render(context, "chart.html", *chosen))


def _render(context: PageContext, template: str, collection: str, construct: str, grain: Grain, pair: Pair) -> Markup:
    def rows(sql: str, *more: str) -> list[dict]:
        return context.snapshot.rows(sql, [collection, *more])

    actors = {"perceiver": pair[0], "source": pair[1]} if pair else {}
    search = context.url("search", collection=collection, construct=construct, order="score", **actors)

    def evidence(period: Period) -> str:
        return f"{search}&from={period.start}&to={period.last_day}{'&flagged=on' if period.row['flagged'] else ''}"

    whole = "FROM series WHERE collection = ? AND construct = ? AND grain = ? ORDER BY period"
    series = rows(PAIR_SERIES, *pair, grain) if pair else rows(whole, construct, grain)
    if not series:
        return Markup()
    periods = periods_of(series, grain)
    regimes = "dyad_regimes" if pair else "regimes"
    which = "perceiver = ? AND source = ?" if pair else "construct = ?"
    weeks = rows(
        f"FROM {regimes} WHERE collection = ? AND {which} AND most_likely ORDER BY period", *pair or [construct]
    )
    volumes = rows("FROM volume_spans WHERE collection = ? AND documents > 0 ORDER BY first_date, volume")
    return Markup(
        TEMPLATES.get_template(template).render(
            periods=periods,
            chart=chart.lay_out(periods, weeks, volumes),
            at=chart,
            evidence=evidence,
            caption=f"{' fearing '.join(pair) if pair else construct} in {collection}, by {grain}",
        )
    )
