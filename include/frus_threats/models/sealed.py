"""The headline figures: the stored scores against the random labels of the sealed documents."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from frus_threats.labels.defaults import is_wide
from frus_threats.labels.frames import MIN_INCLUSION
from frus_threats.labels.training import labelled_sentences
from frus_threats.models import registry
from frus_threats.models.baselines import MODELS, count_terms, predict_last
from frus_threats.models.calibration import calibration_error
from frus_threats.models.classifier import untrained
from frus_threats.models.examples import Examples, can_test, document_ids
from frus_threats.models.metrics import Bootstrap, Estimate, Prediction, add_results, result_rows
from frus_threats.models.scoring import SENTENCE
from frus_threats.parallel import map_in_processes
from frus_threats.steps import Outcome, Output, Wait, Work
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import IN_USE, ModelInfo, SealedInfo


def measure_on_sealed(work: Work, scores: list[Record]) -> Output[SealedInfo]:
    model = registry.model_at(work.store, IN_USE)
    if model is None or model.key != work.model_id:
        raise Wait("another model was put in use meanwhile")
    constructs = list(model.info["classifiers"])
    measure = partial(_measure_construct, work.store, model, scores)
    # The rarest constructs are listed last, and their SVMs take longest.
    measured = [*map_in_processes(measure, constructs[::-1], work.store.settings.workers)]
    predictions, by_construct = zip(*reversed(measured), strict=True)
    results = [row for rows in by_construct for row in rows]
    summary: dict[str, dict[str, float]] = {}
    for row in results:
        if (row["experiment"], row["collection"], row["model"]) == ("sealed", "all", _kind(model, row["construct"])):
            figures = summary.setdefault(row["construct"], {})
            if row["metric"] == "f1":
                figures |= {"f1": row["value"], "low": row["low"], "high": row["high"]}
            elif row["metric"] in ("labels", "positives"):
                figures[row["metric"]] = int(row["value"])
    info = SealedInfo(model_id=model.key, constructs=summary, results_key=digest(results))
    if results and not (work.last and work.last.info["results_key"] == info["results_key"]):
        add_results(work, "sealed", results)
    outcome = Outcome("done", f"measured {model.key} on the sealed documents")
    return Output({"sealed_predictions": pd.concat(predictions)}, info=info, outcome=outcome)


def _measure_construct(
    store: Store, model: Record[ModelInfo], scores: list[Record], construct: str
) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    """Its rows of `sealed_predictions` and of `results`."""
    examples = Examples.load(store, construct)
    people = Examples.of(construct, labelled_sentences(store, construct, people_only=True))
    trained = registry.load_classifier(store, model.info["classifiers"][construct]).trained
    with store.connect(scores) as files:
        scored = files.execute("FROM scores WHERE construct = ?", [construct]).df()
    sealed, sealed_by_people = (
        untrained(labels, trained).merge(scored, on=SENTENCE) for labels in (examples.sealed, people.sealed)
    )
    if not sealed.value.any() or not examples.can_train:
        return sealed, []
    kind, results = _kind(model, construct), []
    experiments = dict.fromkeys(("sealed", "sealed_weighted"), _compared(sealed, examples.training, kind))
    if can_test(sealed_by_people):
        experiments["sealed_people"] = _compared(sealed_by_people, examples.training, kind)
    for experiment, (labels, models) in experiments.items():
        for collection, name, metrics in _measured(labels, models, kind, experiment == "sealed_weighted"):
            columns = {"experiment": experiment, "collection": collection, "construct": construct, "model": name}
            results += result_rows(metrics, **columns, variant=model.key)
    return sealed, results


def _kind(model: Record[ModelInfo], construct: str) -> str:
    return "cascade" if construct in model.info["encoders"] else "linear"


def _compared(labels: pd.DataFrame, training: pd.DataFrame, kind: str) -> tuple[pd.DataFrame, dict[str, Prediction]]:
    """The labels, with the predictions of the model in use, and of the paper's models from the same training labels."""
    counts = count_terms([*training.stems, *labels.stems]).counts
    models = {recipe.model: predict_last(recipe, counts, training.value) for recipe in MODELS}
    return labels, {kind: Prediction(labels.predicted.to_numpy(), labels.probability.to_numpy()), **models}


def _measured(
    labels: pd.DataFrame, models: dict[str, Prediction], kind: str, weighted: bool
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each model's metrics on all the labels, and on each stratum's."""
    if weighted:
        parts = {"all": (labels.inclusion_probability >= MIN_INCLUSION).to_numpy(bool)}
    else:
        strata = labels.stratum.mask(is_wide(labels), "other volumes")
        parts = {name: (strata == name).to_numpy(bool) for name in sorted(strata.dropna().unique())}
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
