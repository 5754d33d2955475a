"""Which constructs want another encoder than the one that they have, and fine-tuning it."""

import shutil
from collections.abc import Iterator, Sequence

import numpy as np

from frus_threats.files import named_like
from frus_threats.labels.constructs import constructs as all_constructs
from frus_threats.labels.defaults import LABELS_TO_FINE_TUNE
from frus_threats.models.challengers import Challenger, encoder_of, from_scratch
from frus_threats.models.encoder.build import WEIGHTS_FILE, Build, own_label_keys
from frus_threats.models.encoder.recipe import LABELS_FILE, Recipe
from frus_threats.models.entries import standing_entries
from frus_threats.models.examples import Examples
from frus_threats.models.shipped import files as shipped
from frus_threats.settings import can_fine_tune
from frus_threats.store import Record, Store
from frus_threats.store.datasets import ENCODERS

# An encoder is trained again when it has not learnt from this share of the user's labels of a construct.
NEW_SHARE = 0.1
# For a construct of the user's own: its few thousand labels take smaller steps, and a second pass.
OWN_RECIPE = Recipe(batch_tokens=800, epochs=2)


def encoder_challengers(store: Store, constructs: Sequence[Examples]) -> Iterator[Challenger]:
    """A new encoder challenges only the constructs that called for it."""
    standing = standing_entries(store)
    for examples in constructs:
        present = encoder_of(store, examples, standing.get(examples.construct))
        if present and is_current(store, present, examples):
            continue
        many = len(own_label_keys(examples)) >= LABELS_TO_FINE_TUNE
        built_in = examples.construct in shipped.manifest()["constructs"]
        if store.settings.encoder or (built_in and many):
            recipe = Recipe.named(store.settings.encoder)
            yield from_scratch(store, examples, _stored(store, examples) or fine_tune(store, recipe, constructs))
        elif many and can_fine_tune():
            yield from_scratch(store, examples, _stored(store, examples) or fine_tune(store, OWN_RECIPE, [examples]))
        elif not (built_in or present):
            yield from_scratch(store, examples, shipped.stored_encoder(store))


def is_current(store: Store, encoder: Record, examples: Examples) -> bool:
    """Whether it is of the kind that FRUS_ENCODER asks for, if any, and has learnt from enough of the user's labels."""
    if store.settings.encoder and encoder.info["recipe_key"] != Recipe.named(store.settings.encoder).key:
        return False
    own = own_label_keys(examples)
    names = next((each.names for each in all_constructs(store) if examples.construct in each.names), ())
    with np.load(store.path(encoder, LABELS_FILE)) as file:
        learnt = [file.get(f"labels_{name}", own[:0]) for name in {examples.construct, *names}]
    new = np.setdiff1d(own, np.concatenate(learnt))
    return len(new) < max(LABELS_TO_FINE_TUNE, NEW_SHARE * len(own))


def fine_tune(store: Store, recipe: Recipe, constructs: Sequence[Examples]) -> Record:
    from frus_threats.models.encoder.runtime import MODEL_FILE, TOKENIZER_FILE

    build = Build(recipe, constructs)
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
