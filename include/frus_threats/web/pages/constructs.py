"""Naming a construct, writing its codebook, and seeing how far it has come."""

from fastapi import APIRouter, Response

from frus_threats.errors import FrusError
from frus_threats.labels import revising
from frus_threats.labels.coding import progress
from frus_threats.labels.construct_rules import split_words
from frus_threats.labels.constructs import constructs, get_construct, save_construct
from frus_threats.models.examples import MIN_TO_TRAIN
from frus_threats.web.page_context import Form, PageContext
from frus_threats.web.pages.models import classifier_in_use

router = APIRouter()

FIELDS = ("name", "words", "codebook")


@router.get("/constructs")
def construct_list(context: PageContext) -> Response:
    return _list_page(context, dict.fromkeys(FIELDS, ""))


@router.post("/constructs")
def create(context: PageContext, form: Form) -> Response:
    draft = {name: form.get(name, "") for name in FIELDS}
    try:
        return _save(context, draft, replace=False)
    except FrusError as error:
        return _list_page(context, draft, str(error))


@router.get("/constructs/{name}")
def construct_page(context: PageContext, name: str) -> Response:
    construct = get_construct(context.store, context.construct(name))
    return _own_page(context, {"name": name, "words": ", ".join(construct.words), "codebook": construct.codebook})


@router.post("/constructs/{name}")
def revise(context: PageContext, name: str, form: Form) -> Response:
    draft = {field: form.get(field, "") for field in FIELDS} | {"name": context.construct(name)}
    try:
        return _save(context, draft, replace=True)
    except FrusError as error:
        return _own_page(context, draft, str(error))


def _save(context: PageContext, draft: dict[str, str], replace: bool) -> Response:
    name, codebook, words = draft["name"], draft["codebook"], split_words(draft["words"])
    if replace:
        _, saved = revising.revise(context.store, name, context.user.name, codebook=codebook, words=words)
    else:
        saved = save_construct(context.store, name, codebook, words, context.user.name)
    return context.redirect("constructs", saved.name)


def _list_page(context: PageContext, draft: dict[str, str], problem: str | None = None) -> Response:
    rows = [_standing(context, construct.name) for construct in constructs(context.store)]
    return context.page("constructs.html", 400 if problem else 200, rows=rows, draft=draft, problem=problem)


def _own_page(context: PageContext, draft: dict[str, str], problem: str | None = None) -> Response:
    standing = _standing(context, draft["name"])
    return context.page(
        "construct.html", 400 if problem else 200, **standing, draft=draft, problem=problem, least=MIN_TO_TRAIN
    )


def _standing(context: PageContext, name: str) -> dict:
    return {
        "construct": get_construct(context.store, name),
        "progress": progress(context.store, name, context.user.name),
        "model": classifier_in_use(context.snapshot, name),
        "has_series": bool(context.snapshot.rows("FROM series WHERE construct = ? LIMIT 1", [name])),
    }
