"""Search: a page of sentences, the same as CSV, and the SQL that gives them."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response

from frus_threats.errors import FrusError
from frus_threats.search.criteria import DOMAINS, MATCHES, Criteria
from frus_threats.search.engine import Results, search
from frus_threats.search.highlight import highlighted
from frus_threats.search.query import as_read
from frus_threats.settings import DEMO_NOTICE
from frus_threats.sheets import csv_file
from frus_threats.web.page_context import PageContext

router = APIRouter()

FIELDS = (
    *("q", "match", "collection", "from", "to", "sender", "recipient", "kind"),
    *("speaker", "side", "perceiver", "source", "domain"),
    *("construct", "flagged", "min_score", "order"),
)
PER_PAGE = 25
MAX_ROWS = 100_000
CHOICES = {
    "kinds": "SELECT DISTINCT kind FROM documents WHERE kind <> 'editorial_note' ORDER BY 1",
    # A user's own documents may name a country that is no actor of ours.
    "actors": "SELECT actor FROM actors UNION SELECT country FROM correspondents WHERE country IS NOT NULL ORDER BY 1",
}


@router.get("/search")
def search_page(context: PageContext, page: Annotated[int, Query(ge=1, le=MAX_ROWS // PER_PAGE)] = 1) -> Response:
    form = _form(context)
    snapshot = context.snapshot
    values: dict[str, object] = {"form": form, "matches": MATCHES, "domains": DOMAINS, "results": None, "problem": None}
    values |= {name: snapshot.remember(name, partial(snapshot.column, sql)) for name, sql in CHOICES.items()}
    # The top bar's link names a construct, and asks for no search.
    if not any(value for name, value in form.items() if name != "construct"):
        return context.page("search.html", **values)
    try:
        results = _run(context, (page - 1) * PER_PAGE, page * PER_PAGE)
    except FrusError as error:
        return context.page("search.html", 400, **values | {"problem": str(error)})
    criteria = results.criteria
    values |= {
        "results": results,
        "criteria": criteria,
        "as_read": criteria.text and as_read(criteria.text),
        "hits": [(row, highlighted(row["text"], criteria.text)) for row in results.rows.to_pylist()],
        "page": page,
        "pages": -(-min(results.sentences, MAX_ROWS) // PER_PAGE),
        "max_rows": MAX_ROWS,
    }
    return context.page("search.html", **values)


@router.get("/search.csv")
def search_csv(context: PageContext) -> Response:
    found = _run(context, 0, 1).sentences
    if found > MAX_ROWS:
        raise FrusError(
            f"{found:,} sentences match, and a download holds {MAX_ROWS:,}. "
            "Narrow the search, or give its SQL to `frus-threats sql --csv`."
        )
    table = _run(context, 0, MAX_ROWS).rows
    notice = {"notice": DEMO_NOTICE} if context.store.settings.demo else {}
    rows = ((row | notice).values() for batch in table.to_batches(1000) for row in batch.to_pylist())
    headers = {"Content-Disposition": 'attachment; filename="frus-search.csv"'}
    return Response(csv_file([*table.column_names, *notice], rows), media_type="text/csv", headers=headers)


def _form(context: PageContext) -> dict[str, str]:
    return {name: context.request.query_params.get(name, "") for name in FIELDS}


def _run(context: PageContext, start: int, stop: int) -> Results:
    criteria = Criteria.parse(_form(context))
    context.construct(criteria.construct)
    if criteria.collection:
        context.collection(criteria.collection)
    return search(context.snapshot, criteria, start, stop)
