"""How far coders agree, where they differ, and the labels that have lost their sentence."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from frus_threats.errors import FrusError
from frus_threats.labels.agreement import compare
from frus_threats.labels.coding import READING, offer
from frus_threats.labels.constructs import get_construct
from frus_threats.labels.current import verdicts
from frus_threats.labels.settling import labels_of, settle, settlements
from frus_threats.report.formats import records
from frus_threats.web.answers import key_in
from frus_threats.web.page_context import Form, PageContext
from frus_threats.web.passages import passage_around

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
        pairs=records(pairs),
        disagreements=records(disagreements[(page - 1) * PER_PAGE : page * PER_PAGE]),
        settled=settlements(context.store, construct),
        page=page,
        pages=-(-len(disagreements) // PER_PAGE),
        unattached_by_coder=rows(f"SELECT coder, count(*) AS labels {UNATTACHED} GROUP BY 1 ORDER BY 1", [construct]),
        unattached=rows(
            f"{UNATTACHED} AND text IS NOT NULL ORDER BY given_at DESC LIMIT {LISTED_UNATTACHED}", [construct]
        ),
    )


@router.get("/agreement/sentence")
def disagreement(context: PageContext, construct: str = "threat", page: Annotated[int, Query(ge=1)] = 1) -> Response:
    key = key_in(context.request.query_params)
    labels = labels_of(context.store, context.construct(construct), key)
    sentence = offer(context.store, key, READING)
    return context.page(
        "disagreement.html",
        construct=construct,
        page=page,
        sentence=sentence,
        around=sentence and passage_around(context.snapshot, sentence.volume, sentence.document, sentence.position),
        labels=records(labels),
        verdict=next(iter(verdicts(labels, ["fingerprint"]).value), None),
        definition=get_construct(context.store, construct),
    )


@router.post("/agreement/sentence")
def settle_disagreement(context: PageContext, form: Form) -> Response:
    construct = context.construct(form.get("construct", "threat"))
    if form.get("answer") not in ("yes", "no"):
        raise FrusError("A disagreement is settled with yes or no.")
    settle(context.store, context.user.name, construct, key_in(form), int(form["answer"] == "yes"))
    return context.redirect("agreement", construct=construct, page=form.get("page"))
