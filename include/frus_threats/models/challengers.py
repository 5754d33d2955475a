"""The classifiers that may challenge the one in use: a shipped one, a refit of that, or one fitted from scratch."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from frus_threats.models.classifier import Classifier, Encode
from frus_threats.models.encoder.build import trained_fingerprints
from frus_threats.models.entries import Entry
from frus_threats.models.examples import Examples
from frus_threats.models.refit import refit
from frus_threats.models.shipped import files as shipped
from frus_threats.steps.code_hash import module_hash
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import ENCODERS


@dataclass(frozen=True)
class Challenger:
    examples: Examples
    classifier_id: str
    encoder: Record | None
    fit: Callable[[Encode], Classifier]
    labels_hash: str
    training_labels: int
    # The id of the shipped classifier that it is, or that it starts from.
    origin: str | None = None

    @property
    def encoder_id(self) -> str | None:
        return self.encoder.key if self.encoder else None


def as_shipped(store: Store, examples: Examples, kind: shipped.Kind) -> Challenger:
    origin = shipped.classifier_id(examples.construct, kind)
    return Challenger(
        examples,
        origin,
        shipped.stored_encoder(store) if kind == "cascade" else None,
        lambda _: shipped.classifier(examples.construct, kind),
        examples.own_key,
        shipped.manifest()["constructs"][examples.construct]["training_labels"][kind],
        origin,
    )


def from_shipped(store: Store, examples: Examples, kind: shipped.Kind) -> Challenger:
    """Only the user's own labels make it differ from the shipped classifier."""
    start = as_shipped(store, examples, kind)
    if not (examples.training.own.any() or examples.held_out.own.any()):
        return start
    return Challenger(
        examples,
        f"{digest(start.classifier_id, examples.own_key, code_version())}-{examples.key[:8]}",
        start.encoder,
        lambda encode: refit(start.fit(encode), examples, encode),
        examples.own_key,
        start.training_labels + int((examples.training.own | (examples.training["sample"] == "random")).sum()),
        start.origin,
    )


def from_scratch(store: Store, examples: Examples, encoder: Record | None) -> Challenger:
    encoder_id = encoder.key if encoder else None

    def fit(encode: Encode) -> Classifier:
        seen = trained_fingerprints(store.home / encoder.folder) if encoder else np.zeros(0, np.uint64)
        return Classifier.fit(examples, encode, encoder_id, seen)

    classifier_id = digest(examples.construct, examples.key, encoder_id, code_version())
    return Challenger(examples, classifier_id, encoder, fit, examples.key, len(examples.training))


def trained_again(store: Store, examples: Examples, entry: Entry | None) -> Challenger | None:
    """What these labels give by the entry's method, on the encoder that it has, if anything."""
    if entry and entry.origin:
        found = from_shipped(store, examples, entry.row["kind"])
        # A newer shipped encoder must read every volume again, so it waits for a full run.
        is_upgrade = found.classifier_id == found.origin and entry.classifier_id == entry.origin
        return None if is_upgrade and found.encoder and found.origin != entry.origin else found
    return from_scratch(store, examples, encoder_of(store, examples, entry)) if examples.can_train else None


def encoder_of(store: Store, examples: Examples, entry: Entry | None) -> Record | None:
    return ENCODERS.get(store, entry.encoder_id) if entry and entry.encoder_id and examples.suit_an_encoder else None


def attempt(classifier_id: str) -> str:
    """A refit's id ends in a hash of the default labels that were loaded. Loading others calls for no new refit."""
    return classifier_id.partition("-")[0]


def code_version() -> str:
    return module_hash(refit.__module__)
