"""The model in use, and every model that the gate has judged."""

from typing import Any

from fastapi import APIRouter, Response

from frus_threats.models.registry import stored_models
from frus_threats.store.snapshot import Snapshot
from frus_threats.web.page_context import PageContext

router = APIRouter()


@router.get("/models")
def models(context: PageContext) -> Response:
    history: dict[str, list[dict[str, Any]]] = {}
    for row in model_history(context.snapshot):
        history.setdefault(row["model_id"], []).append(row)
    stored = stored_models(context.store)
    return context.page("models.html", in_use=model_in_use(context.snapshot), history=history, stored=stored)


def model_in_use(snapshot: Snapshot) -> dict[str, Any] | None:
    return next(iter(snapshot.rows("FROM model_in_use")), None)


def classifier_in_use(snapshot: Snapshot, construct: str) -> dict | None:
    found = snapshot.rows("FROM models SEMI JOIN model_in_use USING (model_id) WHERE construct = ?", [construct])
    return next(iter(found), None)


def model_history(snapshot: Snapshot) -> list[dict[str, Any]]:
    """Newest model first."""
    return snapshot.rows("FROM models ORDER BY max(decided_at) OVER (PARTITION BY model_id) DESC, model_id, construct")
