"""Reading the shipped model."""

import json
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from frus_threats.models import registry
from frus_threats.models.encoder.recipe import LABELS_FILE
from frus_threats.settings import INCLUDE
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import ENCODERS, EncoderInfo

if TYPE_CHECKING:
    from frus_threats.models.classifier import Classifier

FOLDER = INCLUDE / "model"
MANIFEST_FILE = "model.json"
# The cascade, or a linear stage that serves alone.
Kind = Literal["cascade", "linear"]


class ConstructInfo(TypedDict):
    classifier_id: str
    training_labels: dict[Kind, int]
    # The random labels that calibrated it.
    test_labels: int
    test_positives: int
    average_precision: dict[Kind, float]


class Manifest(TypedDict):
    features: str
    encoder_id: str
    encoder: EncoderInfo
    constructs: dict[str, ConstructInfo]


def manifest() -> Manifest:
    return json.loads((FOLDER / MANIFEST_FILE).read_bytes())


def model_id() -> str:
    return registry.name_model(
        {each: classifier_id(each, "cascade") for each in manifest()["constructs"]}, cascade=True
    )


def classifier_id(construct: str, kind: Kind) -> str:
    return digest(manifest()["constructs"][construct]["classifier_id"], kind)


def classifier(construct: str, kind: Kind) -> Classifier:
    from frus_threats.models.classifier import Classifier

    registry.check_features(manifest()["features"], "The shipped classifier", "Install the pinned version of nltk.")
    return Classifier.read(FOLDER / classifier_file(construct, kind))


def classifier_file(construct: str, kind: Kind) -> str:
    return f"{construct}.npz" if kind == "cascade" else f"{construct}-linear.npz"


def verdict(construct: str, kind: Kind) -> dict[str, Any]:
    """What stands in `models` in place of the gate's decision."""
    info = manifest()["constructs"][construct]
    return {
        "test_labels": info["test_labels"],
        "test_positives": info["test_positives"],
        "average_precision": info["average_precision"][kind],
        "decision": "accepted",
        "reason": "The shipped model." if kind == "cascade" else "The shipped linear model.",
    }


def stored_encoder(store: Store) -> Record[EncoderInfo]:
    """A home keeps a copy, so that its models outlive an upgrade that ships another."""
    from frus_threats.models.encoder.runtime import MODEL_FILE, TOKENIZER_FILE

    key, files = manifest()["encoder_id"], {name: FOLDER / name for name in (MODEL_FILE, TOKENIZER_FILE, LABELS_FILE)}
    return ENCODERS.get(store, key) or store.put(ENCODERS.name(key), key, files=files, info=manifest()["encoder"])
