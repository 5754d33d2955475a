"""Which constructs want another encoder than the one that they have, and fine-tuning it."""

import shutil
from collections.abc import Iterator, Sequence

import numpy as np

from frus_threats.files import named_like
from frus_threats.labels.defaults import LABELS_TO_FINE_TUNE
from frus_threats.models.challengers import Challenger, from_scratch, present_encoder
from frus_threats.models.encoder.build import WEIGHTS_FILE, Build, own_label_keys
from frus_threats.models.encoder.recipe import LABELS_FILE, Recipe
from frus_threats.models.examples import Examples
from frus_threats.models.shipped import files as shipped
from frus_threats.store import Record, Store
from frus_threats.store.datasets import ENCODERS

# An encoder is trained again when it has not learnt from this share of the user's labels of a construct.
NEW_SHARE = 0.1


def encoder_challengers(store: Store, constructs: Sequence[Examples]) -> Iterator[Challenger]:
    """A new encoder learns all constructs, but challenges only those that called for it."""
    for examples in constructs:
        if (present := present_encoder(store, examples)) and is_current(store, present, examples):
            continue
        if store.settings.encoder or len(own_label_keys(examples)) >= LABELS_TO_FINE_TUNE:
            yield from_scratch(store, examples, _stored(store, examples) or fine_tune(store, constructs))
        elif examples.construct not in shipped.manifest()["constructs"]:
            yield from_scratch(store, examples, shipped.stored_encoder(store))


def is_current(store: Store, encoder: Record, examples: Examples) -> bool:
    """Whether it is of the kind that FRUS_ENCODER asks for, if any, and has learnt from enough of the user's labels."""
    if store.settings.encoder and encoder.info["recipe_key"] != Recipe.named(store.settings.encoder).key:
        return False
    own = own_label_keys(examples)
    with np.load(store.path(encoder, LABELS_FILE)) as file:
        new = np.setdiff1d(own, file.get(f"labels_{examples.construct}", own[:0]))
    return len(new) < max(LABELS_TO_FINE_TUNE, NEW_SHARE * len(own))


def fine_tune(store: Store, constructs: Sequence[Examples]) -> Record:
    from frus_threats.models.encoder.runtime import MODEL_FILE, TOKENIZER_FILE

    build = Build(Recipe.named(store.settings.encoder), constructs)
    folder = store.home / "training" / build.key
    for abandoned in named_like(folder.parent, "[0-9a-f]{16}", "*/") - {folder}:
        shutil.rmtree(abandoned)
    build.fine_tune(folder, store.settings.workers)
    build.export(folder)
    files = {name: folder / name for name in (MODEL_FILE, TOKENIZER_FILE, WEIGHTS_FILE, LABELS_FILE)}
    record = store.put(ENCODERS.name(build.key), build.key, files=files, info=build.info(folder))
    shutil.rmtree(folder)
    return record


def _stored(store: Store, examples: Examples) -> Record | None:
    newest_first = sorted(ENCODERS.all(store).values(), key=lambda record: record.written_at, reverse=True)
    return next((encoder for encoder in newest_first if is_current(store, encoder, examples)), None)
