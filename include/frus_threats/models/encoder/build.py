"""When an encoder needs training, on which sentences, and storing the result."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from frus_threats.files import named_like
from frus_threats.models.classifier import cut_for
from frus_threats.models.cross_fit import CrossFit
from frus_threats.models.encoder.cache import packed, text_keys
from frus_threats.models.encoder.recipe import Recipe
from frus_threats.models.examples import Examples, document_groups, training_weights
from frus_threats.models.linear import LinearModel, features
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import ENCODERS

log = logging.getLogger(__name__)
LABELS_FILE = "labels.npz"
# The fine-tuned weights as they were before quantization.
WEIGHTS_FILE = "weights.safetensors"
# An encoder is trained again when this share of a construct's training labels has changed, and at least this many.
CHANGED_SHARE, CHANGED_LABELS = 0.1, 1000


def recent_enough(store: Store, recipe: Recipe, constructs: Sequence[Examples]) -> Record | None:
    """The newest stored encoder of this recipe that was trained on nearly these labels."""
    encoders = [record for record in ENCODERS.all(store).values() if record.info["recipe_key"] == recipe.key]
    for encoder in sorted(encoders, key=lambda record: record.written_at, reverse=True):
        with np.load(store.path(encoder, LABELS_FILE)) as file:
            if not any(_changed(file.get(f"labels_{each.construct}"), _label_keys(each)) for each in constructs):
                return encoder
    return None


def trained_fingerprints(store: Store, encoder: Record) -> np.ndarray:
    with np.load(store.path(encoder, LABELS_FILE)) as file:
        return file["fingerprints"]


def training_sentences(constructs: Sequence[Examples], recipe: Recipe) -> pd.DataFrame:
    """Targets by fingerprint and text, of the sentences that a first stage would pass on, and of a few others."""
    tested = pd.concat([part.fingerprint for each in constructs for part in (each.held_out, each.sealed)])
    columns, wanted = {}, set()
    for each in constructs:
        training = each.training[~each.training.fingerprint.isin(tested)]
        matrix, weights = features(training.text.tolist()), training_weights(training)
        held_out = LinearModel.fit(matrix, training.value, weights).logits(features(each.held_out.text.tolist()))
        # Cross-fitted, since the linear model knows its own training sentences too well.
        folds = document_groups(training) // 20
        logits = CrossFit.fit(matrix, training.value, folds, 5, weights).logits(matrix, folds)
        passed = logits >= cut_for(held_out, each.held_out.value.to_numpy())
        wanted |= set(training.text[passed | (text_keys(training.text) % 1000 < 1000 * recipe.stopped_share)])
        columns[each.construct] = training.groupby(["fingerprint", "text"]).value.mean()
    targets = pd.DataFrame(columns).sort_index()
    return targets[targets.index.get_level_values("text").isin(wanted)]


def train_encoder(store: Store, recipe: Recipe, constructs: Sequence[Examples]) -> Record:
    pretrained = recipe.fetch()
    from frus_threats.models.encoder.runtime import MODEL_FILE, TOKENIZER_FILE

    targets = training_sentences(constructs, recipe)
    texts = targets.index.get_level_values("text").tolist()
    encoder_id = digest(recipe.key, texts, targets.fillna(-1).to_dict("list"))
    folder = store.home / "training" / encoder_id
    for abandoned in named_like(folder.parent, "[0-9a-f]{16}", "*/") - {folder}:
        shutil.rmtree(abandoned)
    folder.mkdir(parents=True, exist_ok=True)

    log.info("Fine-tuning %s on %d sentences", recipe.pretrained, len(texts))
    _fine_tune(pretrained, texts, targets.to_numpy(float), recipe, folder, store.settings.workers)
    labels = {f"labels_{each.construct}": _label_keys(each) for each in constructs}
    fingerprints = text_keys(targets.index.get_level_values("fingerprint"))
    record = store.put(
        ENCODERS.name(encoder_id),
        encoder_id,
        files={
            MODEL_FILE: folder / MODEL_FILE,
            WEIGHTS_FILE: folder / WEIGHTS_FILE,
            TOKENIZER_FILE: pretrained / TOKENIZER_FILE,
            LABELS_FILE: packed(fingerprints=fingerprints, **labels),
        },
        info={"recipe": asdict(recipe), "recipe_key": recipe.key, "constructs": [*targets], "sentences": len(texts)},
    )
    shutil.rmtree(folder)
    return record


def _fine_tune(
    pretrained: Path, texts: list[str], targets: np.ndarray, recipe: Recipe, folder: Path, threads: int
) -> None:
    from safetensors.torch import save_file

    from frus_threats.models.encoder import export, runtime, training

    tokenizer = runtime.load_tokenizer(pretrained)
    tokens = [tokenizer.encode(text).ids for text in texts]
    network = training.Training(pretrained, tokens, targets, recipe, threads).run(folder / "checkpoint.safetensors")
    save_file(network.trained(), folder / WEIGHTS_FILE)
    log.info("Quantizing the encoder")
    export.trace(network, tokens, recipe.components, folder / "traced.onnx")
    del network
    export.quantize(folder / "traced.onnx", folder / runtime.MODEL_FILE)


def _label_keys(examples: Examples) -> np.ndarray:
    return np.unique(text_keys(examples.training.text) ^ examples.training.value.to_numpy(np.uint64))


def _changed(before: np.ndarray | None, now: np.ndarray) -> bool:
    if before is None:
        return len(now) >= CHANGED_LABELS
    changed = max(len(np.setdiff1d(now, before)), len(np.setdiff1d(before, now)))
    return changed >= max(CHANGED_LABELS, CHANGED_SHARE * len(before))
