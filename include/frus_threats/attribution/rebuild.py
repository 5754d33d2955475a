"""Makes the shipped attribution model again: python -m frus_threats.attribution.rebuild [--keep-first-stage]

It needs torch, and a home in which the labelled volumes are loaded and have their voices.
"""

import json
import logging
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from frus_threats.attribution.calibration import Calibration
from frus_threats.attribution.candidates import cases
from frus_threats.attribution.model import Model
from frus_threats.attribution.pointer.runtime import SecondStage
from frus_threats.attribution.pointer.training import fine_tune
from frus_threats.attribution.reading import Reading, read_volume
from frus_threats.attribution.shipped import BLEND_FILE, FIRST_STAGE_FILE, SECOND_STAGE_FILE
from frus_threats.attribution.training import Example, Recipe, train
from frus_threats.attribution.word_vectors import word_vectors
from frus_threats.errors import FrusError
from frus_threats.labels.attributions import default_attributions, placed
from frus_threats.labels.sealing import is_sealed, sealed_rows
from frus_threats.store import Store
from frus_threats.store.datasets import CORPUS, VOICES

log = logging.getLogger(__name__)


def rebuild(store: Store, *, keep_first_stage: bool) -> None:
    """No random label trains it, so that all of them can correct its rates."""
    examples, words = labelled(store)
    training, random = examples["enriched"], examples["random_threat"]
    log.info("Training on %d labels, and calibrating on %d", len(training), len(random))
    given, answers = [each.case for each in random], np.array([each.answer for each in random])
    if not keep_first_stage:
        first = train(training, *word_vectors(words), Recipe())
        replace(first, calibration=Calibration.fitted([first.raw(given)], given, answers)).write(FIRST_STAGE_FILE)
    fine_tune(store, training, SECOND_STAGE_FILE)
    first, second = Model.read(FIRST_STAGE_FILE), SecondStage(SECOND_STAGE_FILE, store.settings.workers)
    blend = Calibration.fitted([first.raw(given), second.raw(given)], given, answers)
    BLEND_FILE.write_text(json.dumps({name: each.round(4).tolist() for name, each in blend._asdict().items()}) + "\n")


def labelled(store: Store) -> tuple[dict[str, list[Example]], Counter[str]]:
    """The examples of each sample, and the counts of words in their volumes. No sealed document is read."""
    labels = default_attributions(store)
    labels = labels[~sealed_rows(labels)]
    examples: dict[str, list[Example]] = {"enriched": [], "random_threat": []}
    words = Counter[str]()
    for volume, own in labels.groupby("volume"):
        corpus, voices = CORPUS.get(store, str(volume)), VOICES.get(store, str(volume))
        if not corpus or not voices:
            raise FrusError(f"{volume} has labels, but is not loaded in {store.home}. Start with: frus-threats run")
        with store.connect([corpus, voices]) as files:
            reading = read_volume(files)
        for document in reading.documents:
            if not is_sealed(str(volume), document.id):
                words.update(word for sentence in document.sentences for word in sentence.words)
        for sample, example in _examples(reading, placed(store, corpus, own)):
            examples[sample].append(example)
    return examples, words


def _examples(reading: Reading, labels: pd.DataFrame) -> Iterator[tuple[str, Example]]:
    found = {(row["document"], row["position"]): row for row in labels.to_dict("records")}
    wanted = {str(document): set(rows.position) for document, rows in labels.groupby("document")}
    for case in cases(reading, wanted):
        row = found[case.document, case.position]
        yield row["sample"], Example(row["volume"], case, row["perceiver"], row["source"], row["domain"])


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--keep-first-stage", action="store_true", help="train only the encoder")
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    rebuild(Store(), keep_first_stage=parser.parse_args().keep_first_stage)
