"""Adding, revising, renaming and retiring a construct, and seeing how far it has come."""

from typing import Any

from fastapi import APIRouter, HTTPException, Response

from frus_threats.errors import FrusError
from frus_threats.labels import renaming, revising
from frus_threats.labels.construct_rules import split_words
from frus_threats.labels.constructs import Construct, constructs, revisions, save_construct
from frus_threats.labels.journal import open_journal
from frus_threats.models.following import rename_unless_pinned
from frus_threats.models.needs import standing
from frus_threats.web.page_context import Form, PageContext

router = APIRouter()

FIELDS = ("name", "words", "codebook", "keep_labels", "revision")


@router.get("/constructs")
def construct_list(context: PageContext) -> Response:
    return _list_page(context, dict.fromkeys(FIELDS, ""))


@router.post("/constructs")
def create(context: PageContext, form: Form) -> Response:
    draft = {name: form.get(name, "") for name in FIELDS}
    try:
        words = split_words(draft["words"])
        saved = save_construct(context.store, draft["name"], draft["codebook"], words, context.user.name)
    except FrusError as error:
        return _list_page(context, draft, str(error))
    return context.redirect("constructs", saved.name)


@router.get("/constructs/{name}")
def construct_page(context: PageContext, name: str) -> Response:
    construct = _construct(context, name)
    return _own_page(context, construct) if construct.name == name else context.redirect("constructs", construct.name)


@router.post("/constructs/{name}")
def revise(context: PageContext, name: str, form: Form) -> Response:
    construct, draft = _construct(context, name), {field: form.get(field, "") for field in FIELDS}
    try:
        revising.revise(
            context.store,
            name,
            context.user.name,
            codebook=draft["codebook"],
            words=split_words(draft["words"]),
            keep_labels=bool(draft["keep_labels"]),
            seen=int(draft["revision"]) if draft["revision"].isdecimal() else None,
        )
    except revising.EditConflict as conflict:
        # The page now shows their revision, so saving from it is no longer blind.
        draft["revision"] = str(conflict.present.revision)
        return _own_page(context, conflict.present, 409, draft=draft, problem=str(conflict), changes=conflict.changes)
    except FrusError as error:
        return _own_page(context, construct, 400, draft=draft, problem=str(error))
    return context.redirect("constructs", construct.name)


@router.post("/constructs/{name}/rename")
def rename(context: PageContext, name: str, form: Form) -> Response:
    construct, new_name = _construct(context, name), form.get("new_name", "")
    try:
        if construct.name != name:
            raise FrusError(f"Somebody has renamed it to {construct.name} since you opened this page.")
        return context.redirect("constructs", rename_unless_pinned(context.store, name, new_name, context.user.name))
    except FrusError as error:
        return _own_page(context, construct, 400, new_name=new_name, name_problem=str(error))


@router.post("/constructs/{name}/retire")
def retire(context: PageContext, name: str) -> Response:
    return _set_retired(context, name, True)


@router.post("/constructs/{name}/restore")
def restore(context: PageContext, name: str) -> Response:
    return _set_retired(context, name, False)


def _set_retired(context: PageContext, name: str, retired: bool) -> Response:
    name = _construct(context, name).name
    renaming.set_retired(context.store, name, context.user.name, retired)
    return context.redirect("constructs", name)


def _construct(context: PageContext, name: str) -> Construct:
    """A retired construct has a page too, and a former name leads to it."""
    for construct in constructs(context.store, with_retired=True):
        if name in construct.names:
            return construct
    raise HTTPException(404, f"No construct is named “{name}”.")


def _list_page(context: PageContext, draft: dict[str, str], problem: str | None = None) -> Response:
    known = sorted(constructs(context.store, with_retired=True), key=lambda construct: construct.retired)
    return context.page(
        "constructs.html",
        400 if problem else 200,
        rows=[standing(context.store, construct) for construct in known],
        with_series=_with_series(context),
        draft=draft,
        problem=problem,
    )


def _own_page(context: PageContext, construct: Construct, status: int = 200, **refused: Any) -> Response:
    with open_journal(context.store) as journal:
        past = revisions(journal, construct.name)
    values = {
        "construct": construct,
        "standing": standing(context.store, construct),
        "revisions": past[::-1],
        "with_series": _with_series(context),
        "draft": {"words": ", ".join(construct.words), "codebook": construct.codebook, "revision": construct.revision},
        "problem": None,
        "changes": [],
        "new_name": construct.name,
        "name_problem": None,
    }
    return context.page("construct.html", status, **values | refused)


def _with_series(context: PageContext) -> set[str]:
    return {row["construct"] for row in context.snapshot.rows("SELECT DISTINCT construct FROM series")}
