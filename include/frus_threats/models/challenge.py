"""Fitting challengers, putting them through the gate, and recording the model that results."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from frus_threats.models import registry
from frus_threats.models.classifier import Classifier
from frus_threats.models.encoder.build import trained_fingerprints
from frus_threats.models.encoder.cache import LABELS, OutputCache
from frus_threats.models.examples import Examples
from frus_threats.models.features_check import features_digest
from frus_threats.models.gate import judge
from frus_threats.steps import Outcome, Wait
from frus_threats.steps.code_hash import module_hash
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import CHOSEN, CLASSIFIERS, ENCODERS, MODELS, ClassifierInfo, ModelInfo


@dataclass(frozen=True)
class Entry:
    """One construct's part of a model."""

    classifier_id: str
    encoder_id: str | None
    row: dict[str, Any]

    @property
    def refused(self) -> bool:
        return self.row["decision"] == "refused"


def challenge(store: Store, plans: Sequence[tuple[Examples, Record | None]]) -> Outcome:
    """Challenges the chosen model, construct by construct. A plan is a construct's labels, and its encoder if any."""
    incumbent = registry.model_at(store, CHOSEN)
    standing = _entries(store, incumbent) if incumbent else {}
    refused = {tuple(pair) for model in MODELS.all(store).values() for pair in model.info["refused"]}
    outputs = OutputCache(store)
    fitted: dict[str, Classifier] = {}
    entries: dict[str, Entry] = {}

    def encode(encoder_id: str, texts: Sequence[str]) -> np.ndarray:
        return outputs.of(encoder_id, texts, LABELS)

    for examples, encoder in plans:
        encoder_id = encoder.key if encoder else None
        classifier_id = digest(examples.construct, examples.key, encoder_id, _code_version())
        rival = standing.get(examples.construct)
        if rival and (rival.classifier_id == classifier_id or (classifier_id, rival.classifier_id) in refused):
            continue
        seen = trained_fingerprints(store, encoder) if encoder else np.zeros(0, np.uint64)
        classifier = fitted[classifier_id] = Classifier.fit(examples, encode, encoder_id, seen)
        defender = registry.load_classifier(store, rival.classifier_id) if rival else None
        row = _describe(examples, encoder, classifier) | judge(classifier, defender, examples.held_out, encode)
        row["compared_with"] = incumbent.key if incumbent and rival else None
        entries[examples.construct] = Entry(classifier_id, encoder_id, row)
    if not entries:
        return Outcome("unchanged", "no label or recipe has changed since the gate last decided")

    with store.lock("models"):
        if registry.is_pinned(store) or registry.model_at(store, CHOSEN) != incumbent:
            raise Wait("another model was chosen while the challenger was trained")
        for classifier_id, classifier in fitted.items():
            files = {registry.CLASSIFIER_FILE: classifier.to_bytes()}
            info = ClassifierInfo(features=features_digest())
            store.put(CLASSIFIERS.name(classifier_id), classifier_id, files=files, info=info)
        return Outcome("done", _decide(store, incumbent, standing, entries))


def present_encoder(store: Store, examples: Examples) -> Record | None:
    chosen = registry.model_at(store, CHOSEN)
    encoder_id = chosen.info["encoders"].get(examples.construct) if chosen else None
    return ENCODERS.get(store, encoder_id) if encoder_id and examples.suit_an_encoder else None


def _code_version() -> str:
    return module_hash(Classifier.__module__)


def _decide(store: Store, incumbent: Record | None, standing: dict[str, Entry], entries: dict[str, Entry]) -> str:
    passed = {construct: entry for construct, entry in entries.items() if not entry.refused}
    failed = {construct: entry for construct, entry in entries.items() if entry.refused}
    if failed:
        pairs = [(entry.classifier_id, standing[construct].classifier_id) for construct, entry in failed.items()]
        _put_model(store, incumbent, standing | failed, pairs)
    if passed:
        registry.choose(store, _put_model(store, incumbent, standing | passed, []))
    chosen = CHOSEN.get(store)
    assert chosen is not None
    decisions = ", ".join(f"{construct} {entry.row['decision']}" for construct, entry in entries.items())
    return f"{'chose' if passed else 'kept'} {chosen.key}: {decisions}"


def _put_model(store: Store, parent: Record | None, entries: dict[str, Entry], refused: list[tuple[str, str]]) -> str:
    classifiers = {construct: entry.classifier_id for construct, entry in entries.items()}
    encoders = {construct: entry.encoder_id for construct, entry in entries.items() if entry.encoder_id}
    model_id = f"{'cascade' if encoders else 'linear'}-{digest(classifiers, parent and parent.key)[:8]}"
    rows = [{**entry.row, "model_id": model_id} for entry in entries.values()]
    decisions = {construct: entry.row["decision"] for construct, entry in entries.items()}
    info = ModelInfo(classifiers=classifiers, encoders=encoders, decisions=decisions, refused=refused)
    store.put(MODELS.name(model_id), model_id, {"models": rows}, info=info)
    return model_id


def _entries(store: Store, model: Record) -> dict[str, Entry]:
    rows = {row["construct"]: row for row in store.read(model, "models").to_pylist()}
    return {
        construct: Entry(classifier_id, model.info["encoders"].get(construct), rows[construct])
        for construct, classifier_id in model.info["classifiers"].items()
        if registry.can_score(store, classifier_id)
    }


def _describe(examples: Examples, encoder: Record | None, classifier: Classifier) -> dict[str, Any]:
    settings: dict[str, Any] = {"features": features_digest()}
    if encoder and classifier.second:
        settings |= {"cut": classifier.second.cut, "encoder_id": encoder.key, "encoder": encoder.info["recipe"]}
    return {
        "construct": examples.construct,
        "decided_at": registry.now(),
        "kind": "cascade" if encoder else "linear",
        "encoder": encoder.info["recipe"]["pretrained"] if encoder else None,
        "threshold": classifier.threshold,
        "training_labels": len(examples.training),
        "labels_hash": examples.key,
        "settings": json.dumps(settings),
        "code_version": _code_version(),
    }
