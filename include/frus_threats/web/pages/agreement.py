"""How far coders agree, where they differ, and the labels that have lost their sentence."""

from typing import Annotated, Any

import pandas as pd
from fastapi import APIRouter, Query, Response

from frus_threats.labels.agreement import compare
from frus_threats.web.page_context import PageContext

router = APIRouter()

PER_PAGE = 50
UNATTACHED = "FROM labels WHERE position IS NULL AND construct = ?"
LISTED_UNATTACHED = 200


@router.get("/agreement")
def agreement(context: PageContext, construct: str = "threat", page: Annotated[int, Query(ge=1)] = 1) -> Response:
    pairs, disagreements = compare(context.store, context.construct(construct))
    rows = context.snapshot.rows
    return context.page(
        "agreement.html",
        construct=construct,
        pairs=_rows(pairs),
        disagreements=_rows(disagreements[(page - 1) * PER_PAGE : page * PER_PAGE]),
        page=page,
        pages=-(-len(disagreements) // PER_PAGE),
        unattached_by_coder=rows(f"SELECT coder, count(*) AS labels {UNATTACHED} GROUP BY 1 ORDER BY 1", [construct]),
        unattached=rows(
            f"{UNATTACHED} AND text IS NOT NULL ORDER BY given_at DESC LIMIT {LISTED_UNATTACHED}", [construct]
        ),
    )


def _rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return frame.astype(object).where(frame.notna(), None).to_dict("records")
