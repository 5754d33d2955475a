"""Which models exist, which one is chosen, and which one's results are shown."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from frus_threats.errors import FrusError
from frus_threats.steps import Outcome, Output
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import (
    CHOSEN,
    CLASSIFIERS,
    ENCODED,
    ENCODERS,
    IN_USE,
    MODELS,
    ClassifierInfo,
    Dataset,
    InUseInfo,
    ModelInfo,
)

if TYPE_CHECKING:
    from frus_threats.models.classifier import Classifier

CLASSIFIER_FILE = "classifier.npz"
# How many of the models that were last in use can be rolled back to, the present one included.
KEPT_MODELS = 4


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


def name_model(classifiers: dict[str, str], cascade: bool, parent: str | None = None) -> str:
    return f"{'cascade' if cascade else 'linear'}-{digest(sorted(classifiers.items()), parent)[:8]}"


def model_at(store: Store, pointer: Dataset) -> Record[ModelInfo] | None:
    """The model that CHOSEN or IN_USE names. Its key is its id."""
    record = pointer.get(store)
    return MODELS.get(store, record.key) if record else None


def is_pinned(store: Store) -> bool:
    chosen = CHOSEN.get(store)
    return chosen is not None and chosen.info["pinned"]


def choose(store: Store, model_id: str, *, pinned: bool = False) -> None:
    if not IN_USE.get(store):
        # A first model replaces no results, so its own need not wait for each other.
        first = in_use(store, model_id, pinned)
        store.put(IN_USE.name(), model_id, first.tables, info=first.info)
    store.put(CHOSEN.name(), model_id, info={"pinned": pinned})


def history(store: Store) -> list[str]:
    """The models that were last in use, newest first."""
    return record.info["history"] if (record := IN_USE.get(store)) else []


def in_use(store: Store, model_id: str, pinned: bool) -> Output[InUseInfo]:
    """The content of the record that puts a model in use."""
    before = IN_USE.get(store)
    stays = before is not None and before.key == model_id
    since = before.info["since"] if before and stays else now().isoformat()
    row = {"model_id": model_id, "since": datetime.fromisoformat(since), "pinned": pinned}
    info = InUseInfo(since=since, pinned=pinned, history=[*dict.fromkeys([model_id, *history(store)])][:KEPT_MODELS])
    outcome = Outcome("unchanged", f"{model_id} is in use") if stays else Outcome("done", f"{model_id} is now in use")
    return Output({"model_in_use": [row]}, info=info, outcome=outcome)


def whole_classifiers(store: Store, model: Record[ModelInfo]) -> dict[str, Record[ClassifierInfo]]:
    """By construct, leaving out any whose own record, or whose encoder's, has been lost."""
    encoders = model.info["encoders"]
    return {
        construct: record
        for construct, classifier_id in model.info["classifiers"].items()
        if (record := CLASSIFIERS.get(store, classifier_id))
        and (construct not in encoders or ENCODERS.get(store, encoders[construct]))
    }


def check_features(trained_with: str, name: str, remedy: str) -> None:
    from frus_threats.models.features_check import features_digest

    if trained_with != features_digest():
        raise FrusError(
            f"{name} was trained on words that were stemmed or hashed in another way, so it cannot score. {remedy}"
        )


def load_classifier(store: Store, classifier_id: str) -> Classifier:
    from frus_threats.models.classifier import Classifier

    record = CLASSIFIERS.get(store, classifier_id)
    if record is None:
        raise FrusError(f"The classifier {classifier_id} is no longer stored.")
    remedy = "The next refresh trains another, unless a model is pinned."
    check_features(record.info["features"], f"The classifier {classifier_id}", remedy)
    return Classifier.read(store.path(record, CLASSIFIER_FILE))


def stored_models(store: Store) -> dict[str, Record[ModelInfo]]:
    """The models whose files have not been pruned, by id."""
    classifiers = CLASSIFIERS.all(store).keys()
    return {
        name: model for name, model in MODELS.all(store).items() if classifiers >= {*model.info["classifiers"].values()}
    }


def pin(store: Store, model_id: str | None) -> Outcome:
    """Chooses a model and stops the refresh from replacing it. "previous" rolls back, and "" unpins."""
    model_id = (model_id or "").strip()
    with store.lock("models"):
        if not model_id:
            chosen = CHOSEN.get(store)
            if chosen is None or not chosen.info["pinned"]:
                return Outcome("unchanged", "no model is pinned")
            choose(store, chosen.key)
            return Outcome("done", f"unpinned {chosen.key}: it stays in use until a challenger passes the gate")
        if model_id == "previous":
            if len(history(store)) < 2:
                raise FrusError("No other model has been in use, so there is none to roll back to.")
            model_id = history(store)[1]
        if model_id not in (stored := stored_models(store)):
            raise FrusError(f"No model {model_id!r} is stored. These can be pinned: {', '.join(stored) or 'none yet'}.")
        choose(store, model_id, pinned=True)
        return Outcome("done", f"pinned {model_id}")


def prune_models(store: Store, by_model: Iterable[Dataset], shipped_id: str) -> int:
    """Keeps the chosen model, the last few in use, and the newest encoder. The shipped one loses only its results.
    Rows of `models` are kept for ever."""
    with store.lock("models"):
        ids = {*history(store), *([chosen.key] if (chosen := CHOSEN.get(store)) else [])}
        kept = [model for model_id, model in MODELS.all(store).items() if model_id in {*ids, shipped_id}]
        newest = sorted(ENCODERS.all(store).values(), key=lambda record: record.written_at)[-1:]
        encoders = {encoder for model in kept for encoder in model.info["encoders"].values()}
        encoders |= {record.key for record in newest}
        classifiers = {classifier for model in kept for classifier in model.info["classifiers"].values()}
        wanted: dict[Dataset, set[str]] = {CLASSIFIERS: classifiers, ENCODERS: encoders, ENCODED: encoders}
        wanted |= dict.fromkeys(by_model, ids)
        old = [
            record.name
            for dataset, keep in wanted.items()
            for name, record in dataset.all(store).items()
            if name.partition("/")[0] not in keep
        ]
        for name in old:
            store.remove(name)
    return len(old)
