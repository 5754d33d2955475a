"""Rebuilds the shipped model from the default labels and the public base: `make model`.

It needs a $FRUS_HOME of its own, into which it loads every labelled volume. Stopped, it resumes from its checkpoint.
"""

import hashlib
import json
import logging
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import average_precision_score

from frus_threats.errors import FrusError
from frus_threats.ingest.loading import ingest_batch
from frus_threats.labels import loading, steps
from frus_threats.labels.sealing import sealed_rows
from frus_threats.models.calibration import best_threshold
from frus_threats.models.classifier import Classifier, SecondStage, cut_to_pass
from frus_threats.models.encoder.build import Build, trained_fingerprints
from frus_threats.models.encoder.cache import LABELS, OutputCache, text_keys
from frus_threats.models.encoder.recipe import LABELS_FILE, Recipe
from frus_threats.models.encoder.runtime import MODEL_FILE, TOKENIZER_FILE
from frus_threats.models.encoder.vocabulary import Vocabulary, cut_vocabulary
from frus_threats.models.examples import Examples
from frus_threats.models.features_check import features_digest
from frus_threats.models.linear import LinearModel, features
from frus_threats.models.shipped import fitting
from frus_threats.models.shipped.files import FOLDER, MANIFEST_FILE, ConstructInfo, Manifest
from frus_threats.parallel import limit_native_threads
from frus_threats.steps import run_step
from frus_threats.store import Store, digest
from frus_threats.store.datasets import CORPUS, ENCODERS

log = logging.getLogger(__package__)
VOCABULARY = 36_000
# The linear stage's unlabelled sample is every so many sentences of the corpus.
SAMPLED_EVERY = 5


def rebuild(store: Store, target: Path = FOLDER) -> None:
    constructs, recipe = load_examples(store), Recipe.named(store.settings.encoder)
    corpus = _corpus(store, constructs)
    build = Build(recipe, constructs, _vocabulary(recipe.fetch(), corpus, target))
    folder = store.home / "training" / build.key
    build.fine_tune(folder, store.settings.workers)
    build.export(folder)
    files = {name: (folder / name).read_bytes() for name in (MODEL_FILE, TOKENIZER_FILE, LABELS_FILE)}
    encoder_id, encoder = _hash(*files.values()), build.info(folder)
    store.put(ENCODERS.name(encoder_id), encoder_id, files=files, info=encoder)

    manifest = Manifest(features=features_digest(), encoder_id=encoder_id, encoder=encoder, constructs={})
    unlabelled = features(sorted(set(corpus[::SAMPLED_EVERY]).difference(build.texts)))
    [outputs] = OutputCache(store).of(encoder_id, build.texts[:1], LABELS)
    for column, examples in enumerate(constructs):
        log.info("Fitting and calibrating %s", examples.construct)
        # The encoder's own logit for the construct, with no weight on its other outputs.
        head = np.eye(len(outputs) + 1)[column]
        linear = fitting.linear_stage(examples, unlabelled)
        content, info = _fit(store, examples, linear, encoder_id, head, trained_fingerprints(folder))
        files[f"{examples.construct}.npz"], manifest["constructs"][examples.construct] = content, info
    target.mkdir(exist_ok=True)
    for name, content in {**files, MANIFEST_FILE: f"{json.dumps(manifest, indent=2)}\n".encode()}.items():
        (target / name).write_bytes(content)
    log.info("Wrote %s", target)


def load_examples(store: Store) -> list[Examples]:
    for batch in loading.plan_labelled(store, to_train=True):
        ingest_batch(store, batch)
    for step in (steps.match_labels, steps.attach_labels):
        run_step(store, step)
    if absent := sorted(loading.wanted_volumes(store, to_train=True) - CORPUS.all(store).keys()):
        raise FrusError(f"These labelled volumes could not be loaded: {', '.join(absent)}.")
    constructs = [Examples.load(store, construct, hold_out_all=True) for construct in fitting.PASSED]
    if any(each.training.own.any() or each.held_out.own.any() for each in constructs):
        raise FrusError(f"{store.home} has labels of your own. Set FRUS_HOME to a new folder.")
    return constructs


def _vocabulary(pretrained: Path, corpus: list[str], target: Path) -> Vocabulary:
    """One that is there stays, since attribution's encoder reads by it too."""
    if (target / TOKENIZER_FILE).exists():
        return Vocabulary.of_cut(pretrained, target)
    return cut_vocabulary(pretrained, corpus, VOCABULARY)


def _fit(
    store: Store, examples: Examples, linear: LinearModel, encoder_id: str, head: np.ndarray, seen: np.ndarray
) -> tuple[bytes, ConstructInfo]:
    encode, labels = partial(OutputCache(store).of, shelf=LABELS), examples.held_out
    matrix = features(labels.text.tolist())
    logits = linear.logits(matrix)
    second = SecondStage(encoder_id, cut_to_pass(fitting.PASSED[examples.construct], logits), head)
    trained = np.union1d(text_keys(examples.training.fingerprint), seen)
    classifier = Classifier.calibrate(linear, second, trained, labels, encode)
    content = classifier.to_bytes()
    probabilities = classifier.probabilities(labels.text.to_numpy(object), matrix, encode)
    return content, ConstructInfo(
        classifier_id=_hash(content),
        training_labels=len(examples.training),
        test_labels=len(labels),
        test_positives=int(labels.value.sum()),
        average_precision={
            "cascade": round(average_precision_score(labels.value, probabilities), 4),
            "linear": round(average_precision_score(labels.value, logits), 4),
        },
        linear_threshold=best_threshold(expit(logits)),
    )


def _corpus(store: Store, constructs: Sequence[Examples]) -> list[str]:
    """The sentences of the labelled volumes, but for those of sealed documents, those that calibrate, and copies."""
    columns = ["volume", "document", "fingerprint", "text", "in_frame"]
    records = (CORPUS.get(store, volume) for volume in loading.wanted_volumes(store, to_train=True))
    sentences = pd.concat(store.read(record, "sentences", columns).to_pandas() for record in records if record)
    sentences = sentences[sentences.in_frame]
    sealed = sentences.fingerprint[sealed_rows(sentences)]
    tested = pd.concat([sealed, *(each.held_out.fingerprint for each in constructs)])
    return sorted(set(sentences.text[~sentences.fingerprint.isin(tested)].tolist()))


def _hash(*contents: bytes) -> str:
    return digest([hashlib.sha256(content).hexdigest() for content in contents])


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("frus_threats").setLevel(logging.INFO)
    limit_native_threads()
    try:
        rebuild(Store())
    except FrusError as error:
        sys.exit(str(error))
