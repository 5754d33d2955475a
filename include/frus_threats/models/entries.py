"""A model is one entry for each construct. Reading them, and putting a model together."""

import json
from dataclasses import dataclass
from typing import Any

from frus_threats.models import features_check, registry
from frus_threats.store import Record, Store
from frus_threats.store.datasets import CHOSEN, MODELS, ModelInfo


@dataclass(frozen=True)
class Entry:
    classifier_id: str
    encoder_id: str | None
    # Its row of `models`.
    row: dict[str, Any]

    @property
    def refused(self) -> bool:
        return self.row["decision"] == "refused"

    @property
    def origin(self) -> str | None:
        """The id of the shipped classifier that it is, or that it was refitted from."""
        return json.loads(self.row["settings"]).get("shipped")


def standing_entries(store: Store) -> dict[str, Entry]:
    """Those of the chosen model that can score."""
    if not (chosen := registry.model_at(store, CHOSEN)):
        return {}
    entries, whole = entries_of(store, chosen), registry.whole_classifiers(store, chosen)
    present = features_check.features_digest()
    return {construct: entries[construct] for construct in whole if whole[construct].info["features"] == present}


def past_entries(store: Store) -> list[Entry]:
    """Those of every model, in the order in which the gate decided on them."""
    models = sorted(MODELS.all(store).values(), key=lambda model: model.written_at)
    entries = [entry for model in models for entry in entries_of(store, model).values()]
    return sorted(entries, key=lambda entry: entry.row["decided_at"])


def put_model(store: Store, parent: Record | None, entries: dict[str, Entry], refused: list[tuple[str, str]]) -> str:
    classifiers = {construct: entry.classifier_id for construct, entry in entries.items()}
    encoders = {construct: entry.encoder_id for construct, entry in entries.items() if entry.encoder_id}
    # The same classifiers have the same id in every home, the first time that they are chosen.
    model_id = registry.name_model(classifiers, bool(encoders))
    if refused or MODELS.get(store, model_id):
        model_id = registry.name_model(classifiers, bool(encoders), parent.key if parent else None)
    rows = [{**entry.row, "model_id": model_id} for entry in entries.values()]
    decisions = {construct: entry.row["decision"] for construct, entry in entries.items()}
    info = ModelInfo(classifiers=classifiers, encoders=encoders, decisions=decisions, refused=refused)
    store.put(MODELS.name(model_id), model_id, {"models": rows}, info=info)
    return model_id


def entries_of(store: Store, model: Record[ModelInfo]) -> dict[str, Entry]:
    rows = {row["construct"]: row for row in store.read(model, "models").to_pylist()}
    return {
        construct: Entry(classifier_id, model.info["encoders"].get(construct), rows[construct])
        for construct, classifier_id in model.info["classifiers"].items()
    }
