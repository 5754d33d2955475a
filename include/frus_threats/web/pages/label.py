"""Labelling, one sentence at a time. The page shows no score, no other coder's label, and no way to either."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Query, Response

from frus_threats.errors import FrusError
from frus_threats.labels import coding
from frus_threats.labels.coding import Offer
from frus_threats.labels.constructs import get_construct
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.queues import next_sentence
from frus_threats.web.answers import ANSWERS, answer_in, key_in
from frus_threats.web.page_context import Form, PageContext
from frus_threats.web.passages import passage_around

router = APIRouter()

QUEUES = {
    "random": "A recorded random draw. Its labels test the model and correct the series, so label each as it comes.",
    "uncertain": "The sentences that would teach the model most. Its labels only train.",
    "second_opinion": "Sentences that another coder has labelled. You do not see their answer.",
}
MAX_HISTORY = 10_000


@router.get("/label")
def label_page(context: PageContext, with_neighbours: Annotated[bool, Query(alias="context")] = False) -> Response:
    query = context.request.query_params
    chosen = _chosen(context, query)
    construct, coder = chosen["construct"], context.user.name
    sentence = problem = None
    # Undo, context and corrections name their sentence in the address.
    if "fingerprint" in query:
        sentence = coding.offer(context.store, key_in(query), *_origin(query))
        problem = "That sentence is no longer in the loaded text. Its labels are kept."
    elif context.user.may_write:
        try:
            sentence = next_sentence(context.store, chosen["queue"], construct, coder, chosen["collection"] or None)
        except FrusError as error:
            problem = str(error)
    return context.page(
        "label.html",
        chosen=chosen,
        queues=QUEUES,
        sentence=sentence,
        fields=_fields(sentence),
        problem=problem,
        context=with_neighbours and sentence and passage_around(context.snapshot, *sentence[:2], sentence.position),
        own_label=sentence and coding.own_label(context.store, coder, construct, SentenceKey(*sentence[:3])),
        last=coding.last_answer(context.store, coder, construct),
        undid=query.get("undid") if query.get("undid") in ANSWERS else None,
        definition=get_construct(context.store, construct),
        progress=coding.progress(context.store, construct, coder),
    )


@router.post("/label")
def answer(context: PageContext, form: Form) -> Response:
    chosen = _chosen(context, form)
    value = answer_in(form)
    seen = form.get("codebook_version")
    coding.answer(context.store, context.user.name, chosen["construct"], key_in(form), value, *_origin(form), seen)
    return context.redirect("label", **chosen)


@router.post("/label/undo")
def undo(context: PageContext, form: Form) -> Response:
    chosen = _chosen(context, form)
    last = coding.last_answer(context.store, context.user.name, chosen["construct"])
    offer = coding.undo(context.store, context.user.name, chosen["construct"], form.get("undoes"))
    undid = next((word for word, value in ANSWERS.items() if last and last["value"] == value), None)
    return context.redirect("label", **chosen, **_fields(offer), undid=undid)


@router.get("/label/history")
def history(
    context: PageContext, construct: str = "threat", limit: Annotated[int, Query(ge=1, le=MAX_HISTORY)] = 100
) -> Response:
    answers = coding.recent(context.store, context.construct(construct), context.user.name, limit)
    version = get_construct(context.store, construct).codebook_version
    return context.page(
        "history.html", construct=construct, answers=answers, limit=limit, most=MAX_HISTORY, version=version
    )


def _chosen(context: PageContext, fields: Mapping[str, str]) -> dict[str, str]:
    queue, collection = fields.get("queue", "random"), fields.get("collection", "")
    if queue not in QUEUES:
        raise FrusError(f"There is no queue “{queue}”. There are: {', '.join(QUEUES)}.")
    construct = context.construct(fields.get("construct", "threat"))
    return {"construct": construct, "queue": queue, "collection": collection and context.collection(collection)}


def _fields(offer: Offer | None) -> dict[str, str]:
    """An offer in a form or an address. `key_in` and `_origin` read it back."""
    if offer is None:
        return {}
    key = {name: getattr(offer, name) for name in SentenceKey._fields}
    return key | {"offered_by": offer.queue, "draw": offer.draw or ""}


def _origin(fields: Mapping[str, str]) -> tuple[str, str | None]:
    return fields.get("offered_by", coding.READING), fields.get("draw") or None
