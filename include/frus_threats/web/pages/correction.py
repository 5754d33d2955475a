"""Correcting who fears whom in one sentence."""

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse

from frus_threats.labels import attributions
from frus_threats.labels.attributions import Attribution
from frus_threats.labels.journal import SentenceKey
from frus_threats.web.page_context import Form, PageContext
from frus_threats.web.passages import fears_in, heading_of, rows_of

router = APIRouter()
SENTENCES_BEFORE = 4


@router.get("/documents/{volume}/{document}/{position}")
def correction_page(context: PageContext, volume: str, document: str, position: int) -> Response:
    heading = heading_of(context.snapshot, volume, document)
    rows = rows_of(context.snapshot, "sentences", volume, document, "position", "fingerprint", "text")
    passage = [row for row in rows if 0 <= position - row["position"] <= SENTENCES_BEFORE]
    if not passage or passage[-1]["position"] != position:
        raise HTTPException(404, f"Document {document} of {volume} has no sentence {position}.")
    answers = rows_of(context.snapshot, "attributions", volume, document)
    return context.page(
        "correction.html",
        document=heading,
        before=passage[:-1],
        sentence=passage[-1],
        fear=fears_in(context.store, volume, document, answers).get(position),
        choices=attributions.choices(context.store, volume),
    )


@router.post("/documents/{volume}/{document}/attribution")
def correct(context: PageContext, form: Form, volume: str, document: str) -> Response:
    key = SentenceKey(volume, document, form.get("fingerprint", ""))
    if "withdraw" in form:
        attributions.withdraw(context.store, context.user.name, key)
    else:
        answer = Attribution(*(form.get(field, "") for field in Attribution._fields))
        attributions.correct(context.store, context.user.name, key, answer)
    position = form.get("position", "")
    return RedirectResponse(context.url("documents", volume, document) + f"#s{position}" * position.isdecimal(), 303)
