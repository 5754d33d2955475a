"""Labelling, one sentence at a time. The page shows no score, no other coder's label, and no way to either."""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from frus_threats.errors import FrusError
from frus_threats.labels import coding
from frus_threats.labels.coding import Offer
from frus_threats.labels.constructs import get_construct
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.queues import next_sentence
from frus_threats.web.pages.document import heading_of, rows_of
from frus_threats.web.visit import Form, Visit

router = APIRouter()

QUEUES = {
    "random": "A recorded random draw. Its labels test the model and correct the series, so label each as it comes.",
    "uncertain": "The sentences that would teach the model most. Its labels only train.",
    "second_opinion": "Sentences that another coder has labelled. You do not see their answer.",
}
ANSWERS = {"yes": 1, "no": 0, "skip": None}
CONTEXT_SENTENCES = 3
MAX_HISTORY = 10_000


@router.get("/label")
def label_page(visit: Visit, context: bool = False) -> Response:
    query = visit.request.query_params
    chosen = _chosen(visit, query)
    construct, coder = chosen["construct"], visit.user.name
    sentence = problem = None
    # Undo, context and corrections name their sentence in the address.
    if "fingerprint" in query:
        sentence = coding.offer(visit.store, _key(query), *_origin(query))
        problem = "That sentence is no longer in the loaded text. Its labels are kept."
    elif visit.user.may_write:
        try:
            sentence = next_sentence(visit.store, chosen["queue"], construct, coder, chosen["collection"] or None)
        except FrusError as error:
            problem = str(error)
    return visit.page(
        "label.html",
        chosen=chosen,
        queues=QUEUES,
        sentence=sentence,
        fields=_fields(sentence),
        problem=problem,
        context=_context(visit, sentence) if sentence and context else None,
        codebook=get_construct(visit.store, construct).codebook,
        progress=coding.progress(visit.store, construct, coder),
    )


@router.post("/label")
def answer(visit: Visit, form: Form) -> Response:
    chosen = _chosen(visit, form)
    if form.get("answer") not in ANSWERS:
        raise FrusError(f"An answer is one of {', '.join(ANSWERS)}.")
    value = ANSWERS[form["answer"]]
    coding.answer(visit.store, visit.user.name, chosen["construct"], _key(form), value, *_origin(form))
    return visit.redirect("label", **chosen)


@router.post("/label/undo")
def undo(visit: Visit, form: Form) -> Response:
    chosen = _chosen(visit, form)
    offer = coding.undo(visit.store, visit.user.name, chosen["construct"])
    return visit.redirect("label", **chosen, **_fields(offer))


@router.get("/label/history")
def history(
    visit: Visit, construct: str = "threat", limit: Annotated[int, Query(ge=1, le=MAX_HISTORY)] = 100
) -> Response:
    answers = coding.recent(visit.store, visit.construct(construct), visit.user.name, limit)
    return visit.page("history.html", construct=construct, answers=answers, limit=limit, most=MAX_HISTORY)


def _chosen(visit: Visit, fields: Mapping[str, str]) -> dict[str, str]:
    queue, collection = fields.get("queue", "random"), fields.get("collection", "")
    if queue not in QUEUES:
        raise FrusError(f"There is no queue “{queue}”. There are: {', '.join(QUEUES)}.")
    construct = visit.construct(fields.get("construct", "threat"))
    return {"construct": construct, "queue": queue, "collection": collection and visit.collection(collection)}


def _fields(offer: Offer | None) -> dict[str, str]:
    """An offer in a form or an address. `_key` and `_origin` read it back."""
    if offer is None:
        return {}
    key = {name: getattr(offer, name) for name in SentenceKey._fields}
    return key | {"offered_by": offer.queue, "draw": offer.draw or ""}


def _key(fields: Mapping[str, str]) -> SentenceKey:
    return SentenceKey(*(fields.get(name, "") for name in SentenceKey._fields))


def _origin(fields: Mapping[str, str]) -> tuple[str, str | None]:
    return fields.get("offered_by", coding.READING), fields.get("draw") or None


def _context(visit: Visit, offer: Offer) -> dict[str, Any]:
    rows = rows_of(visit.snapshot, "sentences", offer.volume, offer.document, "position", "text")
    near = [row for row in rows if abs(row["position"] - offer.position) <= CONTEXT_SENTENCES]
    return {"document": heading_of(visit.snapshot, offer.volume, offer.document), "sentences": near}
