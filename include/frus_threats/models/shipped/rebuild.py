"""Rebuilds the shipped model from the default labels and the public base: `make model`.

It needs a $FRUS_HOME of its own, into which it loads every labelled volume. Stopped, it resumes from its checkpoint.
"""

import hashlib
import json
import logging
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.metrics import average_precision_score

from frus_threats.errors import FrusError
from frus_threats.ingest.loading import ingest_batch
from frus_threats.labels import loading, steps
from frus_threats.labels.defaults import ENCODER_PICKED_FILES, is_listed
from frus_threats.labels.sealing import sealed_rows
from frus_threats.models.classifier import Classifier
from frus_threats.models.encoder.build import Build, trained_fingerprints
from frus_threats.models.encoder.cache import LABELS, OutputCache
from frus_threats.models.encoder.recipe import LABELS_FILE, Recipe
from frus_threats.models.encoder.runtime import MODEL_FILE, TOKENIZER_FILE
from frus_threats.models.encoder.vocabulary import Vocabulary, cut_vocabulary
from frus_threats.models.examples import Examples
from frus_threats.models.features_check import features_digest
from frus_threats.models.linear import features
from frus_threats.models.shipped import fitting
from frus_threats.models.shipped.files import FOLDER, MANIFEST_FILE, ConstructInfo, Kind, Manifest, classifier_file
from frus_threats.parallel import limit_native_threads
from frus_threats.steps import run_step
from frus_threats.store import Store, digest
from frus_threats.store.datasets import CORPUS, ENCODERS

log = logging.getLogger(__package__)
VOCABULARY = 36_000
# The linear stage's unlabelled sample is every so many sentences of the corpus.
SAMPLED_EVERY = 5
SECOND_ROUND_FILES = ("wide-early.csv", "wide-unsure.csv")


def rebuild(store: Store, target: Path = FOLDER) -> None:
    constructs, recipe = load_examples(store), Recipe.named(store.settings.encoder)
    corpus = _corpus(store, constructs)
    first, second = _rounds(store, recipe, constructs, _vocabulary(recipe.fetch(), corpus, target))
    earlier = store.home / "training" / first.key
    folder = earlier / second.key
    first.fine_tune(earlier, store.settings.workers)
    second.fine_tune(folder, store.settings.workers, earlier)
    second.export(folder)
    files = {name: (folder / name).read_bytes() for name in (MODEL_FILE, TOKENIZER_FILE, LABELS_FILE)}
    # A home compares this recipe with the one that FRUS_ENCODER names, which is the first round's.
    encoder_id, encoder = _hash(*files.values()), first.info(folder)
    store.put(ENCODERS.name(encoder_id), encoder_id, files=files, info=encoder)

    manifest = Manifest(features=features_digest(), encoder_id=encoder_id, encoder=encoder, constructs={})
    tuned = fitting.TunedEncoder(encoder_id, encoder["constructs"], trained_fingerprints(folder))
    for examples in constructs:
        log.info("Fitting and calibrating %s", examples.construct)
        contents, manifest["constructs"][examples.construct] = _fit(store, examples, corpus[::SAMPLED_EVERY], tuned)
        files |= contents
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


def _rounds(
    store: Store, recipe: Recipe, constructs: Sequence[Examples], vocabulary: Vocabulary
) -> tuple[Build, Build]:
    """The second round goes on from the first, and adds the labels that were picked by the first one's scores."""
    before = [_without(store, each, SECOND_ROUND_FILES) for each in constructs]
    # Hard cases give noisy gradients.
    steadier = replace(recipe, batch_tokens=2 * recipe.batch_tokens)
    return Build(recipe, before, vocabulary), Build(steadier, constructs, vocabulary)


def _without(store: Store, examples: Examples, files: Sequence[str]) -> Examples:
    return replace(examples, training=examples.training[~is_listed(store, examples.training, files)])


def _vocabulary(pretrained: Path, corpus: list[str], target: Path) -> Vocabulary:
    """One that is there stays, since attribution's encoder reads by it too."""
    if (target / TOKENIZER_FILE).exists():
        return Vocabulary.of_cut(pretrained, target)
    return cut_vocabulary(pretrained, corpus, VOCABULARY)


def _fit(
    store: Store, examples: Examples, sample: list[str], encoder: fitting.TunedEncoder
) -> tuple[dict[str, bytes], ConstructInfo]:
    encode, labels = partial(OutputCache(store).of, shelf=LABELS), examples.held_out
    # Beside a linear model, the estimator cannot count the labels that an encoder picked. So it needs scores of
    # their sentences that those labels have not moved.
    fewer = _without(store, examples, ENCODER_PICKED_FILES)
    classifiers: dict[Kind, Classifier] = {
        "cascade": fitting.cascade(examples, sample, encoder, encode),
        "linear": fitting.linear_alone(fewer, sample, encode),
    }
    contents = {classifier_file(examples.construct, kind): each.to_bytes() for kind, each in classifiers.items()}
    texts, matrix = labels.text.to_numpy(object), features(labels.text.tolist())
    return contents, ConstructInfo(
        classifier_id=_hash(*contents.values()),
        training_labels={"cascade": len(examples.training), "linear": len(fewer.training)},
        test_labels=len(labels),
        test_positives=int(labels.value.sum()),
        average_precision={
            kind: round(average_precision_score(labels.value, each.probabilities(texts, matrix, encode)), 4)
            for kind, each in classifiers.items()
        },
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
