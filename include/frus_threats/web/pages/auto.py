"""Having the user's language model label, and checking a sample of what it said."""

from fastapi import APIRouter, Response

from frus_threats.errors import FrusError
from frus_threats.labels import coding
from frus_threats.labels.constructs import get_construct
from frus_threats.llm.checking import agreement_with_models, sentences_to_check
from frus_threats.llm.endpoint import Endpoint
from frus_threats.llm.plan import Request, make_plan, notice
from frus_threats.web.answers import answer_in, key_in
from frus_threats.web.page_context import Form, PageContext

router = APIRouter()


@router.get("/auto")
def auto(context: PageContext, construct: str = "threat", collection: str = "", limit: int | None = None) -> Response:
    """The button that sends is only ever shown below the notice of what it sends."""
    store, lines, sentences, conf, problem = context.store, [], 0, None, None
    definition, chosen = get_construct(store, context.construct(construct)), collection or None
    try:
        endpoint = Endpoint.from_environment()
        if limit is not None:
            plan = make_plan(store, endpoint, Request(construct, limit, chosen))
            lines = notice(store, plan)
            if sentences := plan.sentences:
                conf = {"construct": construct, "limit": limit, "collection": chosen, "send_to": endpoint.url}
    except FrusError as error:
        problem = str(error)
    return context.page(
        "auto.html",
        construct=construct,
        collection=collection,
        limit=limit,
        lines=lines,
        sentences=sentences,
        conf=conf,
        problem=problem,
        agreement=agreement_with_models(store, definition).to_dict("records"),
    )


@router.get("/auto/check")
def check_page(context: PageContext, construct: str = "threat") -> Response:
    definition, coder = get_construct(context.store, context.construct(construct)), context.user.name
    sentence = problem = None
    try:
        sentence = next(iter(sentences_to_check(context.store, definition, 1, coder).to_dict("records")), None)
    except FrusError as error:
        problem = str(error)
    progress = coding.progress(context.store, construct, coder)
    return context.page("check.html", definition=definition, sentence=sentence, problem=problem, progress=progress)


@router.post("/auto/check")
def check(context: PageContext, form: Form) -> Response:
    construct, coder = context.construct(form.get("construct", "")), context.user.name
    key, value = key_in(form), answer_in(form)
    coding.answer(context.store, coder, construct, key, value, "random", form.get("draw"), form.get("codebook_version"))
    return context.redirect("auto", "check", construct=construct)
