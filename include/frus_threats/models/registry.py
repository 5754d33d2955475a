"""Which models exist, which one is chosen, and which one's scores are shown.

classifiers/<id>           one construct's classifier
encoders/<id>              a fine-tuned, quantized encoder
encoded/<encoder>/<shelf>  its kept outputs
models/<id>                a classifier for each construct, and the gate's decisions
chosen                     the model that the gate or a user chose
scores/<model>/<volume>    a model's scores, live while it is in use and the volume is unchanged
in_use                     the chosen model, once it has scored every volume
"""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from frus_threats.errors import FrusError
from frus_threats.store import Record, Store, code_version, digest

if TYPE_CHECKING:
    from frus_threats.models.classifier import Classifier

CHOSEN, IN_USE = "chosen", "in_use"
CLASSIFIER_FILE = "classifier.npz"
# Raise this when a change to the code should refit every classifier.
CLASSIFIER_VERSION = 1
# How many of the models that were last in use can be rolled back to, the present one included.
KEPT_MODELS = 4


def classifier_version() -> str:
    """Stored weights mean nothing once words are stemmed or hashed in another way."""
    return digest(CLASSIFIER_VERSION, code_version("models/linear.py", "corpus/stems.py", "corpus/porter.py"))


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


def model_at(store: Store, pointer: str) -> Record | None:
    """The model that CHOSEN or IN_USE names. Its key is its id."""
    record = store.record(pointer)
    return store.record(f"models/{record.key}") if record else None


def is_pinned(store: Store) -> bool:
    chosen = store.record(CHOSEN)
    return chosen is not None and chosen.info["pinned"]


def choose(store: Store, model_id: str, *, pinned: bool = False) -> None:
    store.put(CHOSEN, model_id, info={"pinned": pinned})


def history(store: Store) -> list[str]:
    """The models that were last in use, newest first."""
    in_use = store.record(IN_USE)
    return in_use.info["history"] if in_use else []


def put_in_use(store: Store, chosen: Record) -> None:
    before = store.record(IN_USE)
    since = before.info["since"] if before and before.key == chosen.key else now().isoformat()
    row = {"model_id": chosen.key, "since": datetime.fromisoformat(since), "pinned": chosen.info["pinned"]}
    newest_first = [*dict.fromkeys([chosen.key, *history(store)])][:KEPT_MODELS]
    info = {"since": since, "pinned": chosen.info["pinned"], "history": newest_first}
    store.put(IN_USE, chosen.key, {"model_in_use": [row]}, info=info)


def load_classifier(store: Store, classifier_id: str) -> "Classifier":
    from frus_threats.models.classifier import Classifier

    record = store.record(f"classifiers/{classifier_id}")
    if record is None:
        raise FrusError(f"The classifier {classifier_id} is no longer stored.")
    return Classifier.read(store.path(record, CLASSIFIER_FILE))


def stored_models(store: Store) -> dict[str, Record]:
    """The models whose files have not been pruned, by id."""
    classifiers = {record.key for record in store.records("classifiers").values()}
    models = store.records("models").values()
    return {model.key: model for model in models if classifiers >= set(model.info["classifiers"].values())}


def pin(store: Store, model_id: str | None) -> str:
    """Chooses a model and stops the refresh from replacing it. "previous" rolls back, and "" unpins."""
    model_id = (model_id or "").strip()
    with store.lock("models"):
        if not model_id:
            chosen = store.record(CHOSEN)
            if chosen is None or not chosen.info["pinned"]:
                return "unchanged: no model is pinned"
            choose(store, chosen.key)
            return f"unpinned {chosen.key}: it stays in use until a challenger passes the gate"
        if model_id == "previous":
            if len(history(store)) < 2:
                raise FrusError("No other model has been in use, so there is none to roll back to.")
            model_id = history(store)[1]
        if model_id not in (stored := stored_models(store)):
            raise FrusError(f"No model {model_id!r} is stored. These can be pinned: {', '.join(stored) or 'none yet'}.")
        choose(store, model_id, pinned=True)
        return f"pinned {model_id}"


def prune_models(store: Store) -> str:
    """Keeps the chosen model, the last few in use, and the newest encoder. Rows of `models` are kept for ever."""
    with store.lock("models"):
        chosen = store.record(CHOSEN)
        ids = {*history(store), *([chosen.key] if chosen else [])}
        kept = [model for model in store.records("models").values() if model.key in ids]
        newest = sorted(store.records("encoders").values(), key=lambda record: record.written_at)[-1:]
        encoders = {encoder for model in kept for encoder in model.info["encoders"].values()}
        encoders |= {record.key for record in newest}
        classifiers = {classifier for model in kept for classifier in model.info["classifiers"].values()}
        wanted = {"scores": ids, "classifiers": classifiers, "encoders": encoders, "encoded": encoders}
        old = [name for kind, keep in wanted.items() for name in store.records(kind) if name.split("/")[1] not in keep]
        for name in old:
            store.remove(name)
    return f"removed {len(old)} outputs of old models" if old else "unchanged: no old model to remove"
