"""What the cascade loses on a collection that it was not trained on.

usage: python benchmarks/transfer.py [--stratum china] [--epochs 2]

It trains a cascade, in a temporary home, on no label of the stratum's volumes. That and the model in use in $FRUS_HOME
are then scored on the stratum's random labels that neither was trained on: the sealed ones, and those and the held-out.
"""

import argparse
import logging
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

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


def main(stratum: str, epochs: float) -> None:
    store = Store()
    labels = {construct: labelled_sentences(store, construct) for construct in construct_names(store)}
    volumes = set(labels["threat"].query("stratum == @stratum").volume)
    others = [Examples.of(construct, rows[~rows.volume.isin(volumes)]) for construct, rows in labels.items()]
    everything = Examples.of("threat", labels["threat"])
    tests = {"sealed": everything.sealed, "sealed and held-out": pd.concat([everything.sealed, everything.held_out])}

    with TemporaryDirectory() as folder:
        scratch = Store(replace(store.settings, home=Path(folder)))
        recipe = replace(Recipe.named(store.settings.encoder), epochs=epochs)
        encoder = train_encoder(scratch, recipe, [examples for examples in others if examples.suit_an_encoder])
        challenge(scratch, [(others[0], encoder)])
        trained = registry.model_at(scratch, registry.CHOSEN)
        assert trained
        for name, rows in tests.items():
            test = rows[rows.stratum == stratum]
            without, with_ = predict(Scorer(scratch, trained.key), test), predict(Scorer(store), test)
            bootstrap = Bootstrap(test.value, document_ids(test))
            print(f"{stratum}, {name}: {len(test):,} labels, {test.value.sum()} threats")
            for side, metrics in {
                "model in use": bootstrap.intervals(with_),
                f"trained without, {epochs:g} epochs": bootstrap.intervals(without),
                "loss": bootstrap.differences(with_, without),
            }.items():
                print("  F1, {}: {:.3f} ({:.3f} to {:.3f})".format(side, *metrics["f1"]), flush=True)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stratum", default="china")
    parser.add_argument("--epochs", type=float, default=Recipe().epochs)
    main(**vars(parser.parse_args()))
