"""Naming a construct, writing its codebook, and seeing how far it has come."""

import re

from fastapi import APIRouter, Response

from frus_threats.errors import FrusError
from frus_threats.labels.coding import progress
from frus_threats.labels.constructs import constructs, get_construct, save_construct
from frus_threats.models.examples import MIN_TO_TRAIN
from frus_threats.web.pages.models import classifier_in_use
from frus_threats.web.visit import Form, Visit

router = APIRouter()

FIELDS = ("name", "words", "codebook")


@router.get("/constructs")
def construct_list(visit: Visit) -> Response:
    return _list_page(visit, dict.fromkeys(FIELDS, ""))


@router.post("/constructs")
def create(visit: Visit, form: Form) -> Response:
    draft = {name: form.get(name, "") for name in FIELDS}
    try:
        return _save(visit, draft, replace=False)
    except FrusError as error:
        return _list_page(visit, draft, str(error))


@router.get("/constructs/{name}")
def construct_page(visit: Visit, name: str) -> Response:
    construct = get_construct(visit.store, visit.construct(name))
    return _own_page(visit, {"name": name, "words": ", ".join(construct.words), "codebook": construct.codebook})


@router.post("/constructs/{name}")
def revise(visit: Visit, name: str, form: Form) -> Response:
    draft = {field: form.get(field, "") for field in FIELDS} | {"name": visit.construct(name)}
    try:
        return _save(visit, draft, replace=True)
    except FrusError as error:
        return _own_page(visit, draft, str(error))


def _save(visit: Visit, draft: dict[str, str], replace: bool) -> Response:
    codebook, words = draft["codebook"].replace("\r\n", "\n"), re.split("[,;\n]", draft["words"])
    saved = save_construct(visit.store, draft["name"], codebook, words, visit.user.name, replace=replace)
    return visit.redirect("constructs", saved.name)


def _list_page(visit: Visit, draft: dict[str, str], problem: str | None = None) -> Response:
    rows = [_standing(visit, construct.name) for construct in constructs(visit.store)]
    return visit.page("constructs.html", 400 if problem else 200, rows=rows, draft=draft, problem=problem)


def _own_page(visit: Visit, draft: dict[str, str], problem: str | None = None) -> Response:
    standing = _standing(visit, draft["name"])
    return visit.page(
        "construct.html", 400 if problem else 200, **standing, draft=draft, problem=problem, least=MIN_TO_TRAIN
    )


def _standing(visit: Visit, name: str) -> dict:
    return {
        "construct": get_construct(visit.store, name),
        "progress": progress(visit.store, name, visit.user.name),
        "model": classifier_in_use(visit.snapshot, name),
        "has_series": bool(visit.snapshot.rows("FROM series WHERE construct = ? LIMIT 1", [name])),
    }
