"""What the cascade loses on a collection that it was not trained on.

usage: python benchmarks/transfer.py STRATUM SCRATCH_FOLDER

It trains a cascade on no label of the stratum's volumes, unless the folder has one already. That and the model in use
in $FRUS_HOME are scored on the stratum's sealed and held-out labels, which neither was trained on.
"""

import logging
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd

from frus_threats.labels.constructs import construct_names
from frus_threats.labels.training import labelled_sentences
from frus_threats.models import registry
from frus_threats.models.challenge import challenge
from frus_threats.models.encoder.build import train_encoder
from frus_threats.models.encoder.recipe import Recipe
from frus_threats.models.examples import Examples, document_ids
from frus_threats.models.metrics import Bootstrap, Prediction
from frus_threats.models.scorer import Scorer
from frus_threats.store import Store


def predict(scorer: Scorer, labels: pd.DataFrame) -> Prediction:
    probabilities = scorer.probabilities(labels.text.tolist())
    return Prediction(scorer.predictions(probabilities)["threat"], probabilities["threat"])


def train_without(stratum: str, store: Store, scratch: Store) -> None:
    labels = {construct: labelled_sentences(store, construct) for construct in construct_names(store)}
    volumes = set(labels["threat"].query("stratum == @stratum").volume)
    others = [Examples.of(construct, rows[~rows.volume.isin(volumes)]) for construct, rows in labels.items()]
    encoder = train_encoder(scratch, Recipe.named(store.settings.encoder), others)
    challenge(scratch, [(others[0], encoder)])


def main(stratum: str, folder: Path) -> None:
    store = Store()
    scratch = Store(replace(store.settings, home=folder.resolve()))
    if not scratch.record(registry.CHOSEN):
        train_without(stratum, store, scratch)
    trained = registry.model_at(scratch, registry.CHOSEN)
    assert trained
    examples = Examples.load(store, "threat")
    test = pd.concat([examples.sealed, examples.held_out]).query("stratum == @stratum")
    without, with_ = predict(Scorer(scratch, trained.key), test), predict(Scorer(store), test)
    bootstrap = Bootstrap(test.value, document_ids(test))
    print(f"{stratum}: {len(test):,} labels, {test.value.sum()} threats")
    for side, metrics in {
        "model in use": bootstrap.intervals(with_),
        "trained without": bootstrap.intervals(without),
        "loss": bootstrap.differences(with_, without),
    }.items():
        print("F1, {}: {:.3f} ({:.3f} to {:.3f})".format(side, *metrics["f1"]))


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    main(sys.argv[1], Path(sys.argv[2]))
