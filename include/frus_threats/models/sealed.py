"""The headline figures: the stored scores against the random labels of the sealed documents."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from frus_threats.labels.frames import MIN_INCLUSION
from frus_threats.labels.training import labelled_sentences
from frus_threats.models import registry
from frus_threats.models.calibration import calibration_error
from frus_threats.models.encoder.cache import text_keys
from frus_threats.models.examples import Examples, can_test, document_ids
from frus_threats.models.metrics import Bootstrap, Estimate, Prediction, add_results, result_rows
from frus_threats.models.paper.classifiers import MODELS, fit_predict
from frus_threats.store import Store, digest

SENTENCE = ["volume", "document", "position", "fingerprint"]


def measure_on_sealed(store: Store, model_id: str, key: str) -> None:
    model = store.record(f"models/{model_id}")
    assert model is not None
    predictions, results, summary = [], [], {}
    for construct, classifier_id in model.info["classifiers"].items():
        examples = Examples.load(store, construct)
        people = Examples.of(construct, labelled_sentences(store, construct, people_only=True))
        trained = registry.load_classifier(store, classifier_id).trained
        sealed, sealed_by_people = (_with_scores(store, each, trained) for each in (examples, people))
        predictions.append(sealed)
        if not sealed.value.any() or not examples.can_train:
            continue
        kind = "cascade" if construct in model.info["encoders"] else "linear"
        experiments = dict.fromkeys(("sealed", "sealed_weighted"), _compared(sealed, examples.training, kind))
        if can_test(sealed_by_people):
            experiments["sealed_people"] = _compared(sealed_by_people, examples.training, kind)
        for experiment, (labels, models) in experiments.items():
            for collection, name, metrics in _measured(labels, models, kind, experiment == "sealed_weighted"):
                columns = {"experiment": experiment, "collection": collection, "construct": construct, "model": name}
                results += result_rows(metrics, **columns, variant=model_id)
                if (experiment, collection, name) == ("sealed", "all", kind):
                    f1, low, high = metrics["f1"]
                    counts = {"labels": len(sealed), "positives": int(sealed.value.sum())}
                    summary[construct] = {"f1": f1, "low": low, "high": high, **counts}

    before, results_key = store.record("sealed"), digest(results)
    if results and not (before and before.info["results_key"] == results_key):
        add_results(store, "sealed", results_key, results)
    store.put(
        "sealed",
        key,
        {"sealed_predictions": pd.concat(predictions)},
        requires={registry.IN_USE: model_id},
        info={"model_id": model_id, "constructs": summary, "results_key": results_key},
    )


def _with_scores(store: Store, examples: Examples, trained: np.ndarray) -> pd.DataFrame:
    labels = examples.sealed[~np.isin(text_keys(examples.sealed.fingerprint), trained)]
    volumes = set(labels.volume)
    with store.connect([record for record in store.live() if record.volume in volumes]) as files:
        scores = files.execute("FROM scores WHERE construct = ?", [examples.construct]).df()
    return labels.merge(scores, on=SENTENCE)


def _compared(labels: pd.DataFrame, training: pd.DataFrame, kind: str) -> tuple[pd.DataFrame, dict[str, Prediction]]:
    """The labels, with the predictions of the model in use, and of the paper's models from the same training labels."""
    models = {recipe.model: fit_predict(recipe, training.stems, training.value, labels.stems) for recipe in MODELS}
    return labels, {kind: Prediction(labels.predicted.to_numpy(), labels.probability.to_numpy()), **models}


def _measured(
    labels: pd.DataFrame, models: dict[str, Prediction], kind: str, weighted: bool
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each model's metrics on all the labels, and on each stratum's."""
    if weighted:
        parts = {"all": (labels.inclusion_probability >= MIN_INCLUSION).to_numpy(bool)}
    else:
        parts = {name: (labels.stratum == name).to_numpy(bool) for name in sorted(labels.stratum.dropna().unique())}
        parts["all"] = np.ones(len(labels), bool)
    for collection, rows in parts.items():
        if (part := labels[rows]).empty:
            continue
        weights = 1 / part.inclusion_probability if weighted else None
        bootstrap = Bootstrap(part.value, document_ids(part), weights)
        for name, (predicted, score) in models.items():
            metrics: dict[str, float | Estimate] = {**bootstrap.intervals(Prediction(predicted[rows], score[rows]))}
            if name == kind:
                metrics["calibration_error"] = calibration_error(part.probability, part.value, weights)
            yield collection, name, metrics | {"labels": len(part), "positives": part.value.sum()}
