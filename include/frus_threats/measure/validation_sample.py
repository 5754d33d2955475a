"""What the corrections of a construct start from: its random labels, and cross-fitted predictions for their frame.

The model in use has trained on many of a frame's positives, and scores those too well. Its errors on the random
labels would then not stand for its errors on the rest, and a correction built on them would be biased.
"""

import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from frus_threats.labels.frames import MIN_INCLUSION
from frus_threats.labels.training import coverage, labelled_sentences
from frus_threats.measure.rates import MIN_POSITIVES
from frus_threats.models.cross_fit import CrossFit
from frus_threats.models.linear import features
from frus_threats.steps import Work
from frus_threats.store import Record, Store
from frus_threats.store.datasets import CORPUS, LABELS, VALIDATION_SAMPLES
from frus_threats.store.keys import rows_digest

FOLDS = 5
DOCUMENT = ["volume", "document"]
DOCUMENT_TYPES = {
    "volume": "str",
    "document": "str",
    "inclusion_probability": float,
    "left_out": float,
    "predicted": float,
    "top": float,
}
LABEL_TYPES = {
    "volume": "str",
    "document": "str",
    "inclusion_probability": float,
    "value": int,
    "prediction": float,
    "coder_kind": "str",
}
# Takes the features of sentences, and their folds.
Predict = Callable[[csr_matrix, np.ndarray], np.ndarray]


class ValidationSample(NamedTuple):
    # The sum and the top of each document's predictions. No inclusion probability where it is in no frame.
    documents: pd.DataFrame
    labels: pd.DataFrame


def read_validation_sample(work: Work, construct: str) -> ValidationSample:
    """The one among a step's inputs, or an empty one."""
    for record in work.records:
        if record.name == VALIDATION_SAMPLES.name(construct) and record.checksums:
            return ValidationSample(
                *(pd.read_parquet(work.store.path(record, name)) for name in ValidationSample._fields)
            )
    return ValidationSample(_typed([], DOCUMENT_TYPES), _typed([], LABEL_TYPES))


def sample_files(work: Work) -> dict[str, bytes]:
    store = work.store
    labels = labelled_sentences(store, work.partition)
    framed = coverage(store, work.partition)[[*DOCUMENT, "inclusion_probability", "left_out"]]
    framed = framed[framed["inclusion_probability"] >= MIN_INCLUSION]
    if framed.empty:
        return {}
    volumes = {*framed["volume"], *store.read(work.one(LABELS), "memo_labels")["volume"].to_pylist()}
    texts = [record for record in work.of(CORPUS) if record.volume in volumes]
    work.depends_only_on(rows_digest(labels.drop(columns="stems")), rows_digest(framed), [each.key for each in texts])

    random = ((labels["sample"] == "random") & labels["in_frame"]).to_numpy(bool)
    values, folds = labels["value"].to_numpy(int), document_folds(labels)
    drawn, documents = labels[random].assign(prediction=0.0), framed.assign(predicted=0.0, top=0.0)
    if MIN_POSITIVES <= values[random].sum() < random.sum():
        matrix = features(labels["text"].tolist())
        predict = fit_predictor(matrix, values, folds, random)
        drawn["prediction"] = predict(matrix[random], folds[random])
        documents = pd.concat(_by_document(store, record, predict) for record in texts).merge(framed, "left", DOCUMENT)
    drawn = drawn[drawn["inclusion_probability"] >= MIN_INCLUSION]
    sample = ValidationSample(_typed(documents, DOCUMENT_TYPES), _typed(drawn, LABEL_TYPES))
    return {name: rows.to_parquet(index=False) for name, rows in sample._asdict().items()}


def document_folds(rows: pd.DataFrame) -> np.ndarray:
    names = (
        f"{volume}/{document}" for volume, document in zip(*(rows[name].tolist() for name in DOCUMENT), strict=True)
    )
    return np.array([zlib.crc32(name.encode()) % FOLDS for name in names], int)


def fit_predictor(matrix: csr_matrix, values: np.ndarray, folds: np.ndarray, random: np.ndarray) -> Predict:
    """Trains on all labels and calibrates on the `random` ones, among which both values must occur."""
    model = CrossFit.fit(matrix, values, folds, FOLDS)
    calibration = LogisticRegression().fit(model.logits(matrix[random], folds[random])[:, None], values[random])
    return lambda matrix, folds: calibration.predict_proba(model.logits(matrix, folds)[:, None])[:, 1]


def _by_document(store: Store, record: Record, predict: Predict) -> pd.DataFrame:
    sentences = store.read(record, "sentences", [*DOCUMENT, "text", "in_frame"]).to_pandas().query("in_frame")
    folds = document_folds(sentences)
    sentences["prediction"] = predict(features(sentences["text"].tolist()), folds) if len(folds) else np.zeros(0)
    return sentences.groupby(DOCUMENT, as_index=False)["prediction"].agg(predicted="sum", top="max")


def _typed(rows: pd.DataFrame | list, types: dict[str, object]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(types)).astype(types)
