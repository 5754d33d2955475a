"""Sentence scores for the labelled memos, from linear models that never saw the memo."""

import zlib

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from frus_threats.models.cross_fit import CrossFit
from frus_threats.models.linear import features

FOLDS = 5
DOCUMENT = ["volume", "document"]


def cross_fitted_scores(
    labels: dict[str, pd.DataFrame], sentences: pd.DataFrame, workers: int
) -> dict[str, pd.DataFrame]:
    """For each construct, the sum and the top of each document's scores. They learn from the memos' volumes."""
    matrix, folds, found = features(sentences["text"].tolist()), _folds(sentences), {}
    for construct, known in labels.items():
        scores = _scores(known[known["volume"].isin(sentences["volume"].unique())], matrix, folds, workers)
        by_document = sentences.assign(score=scores).groupby(DOCUMENT, as_index=False)["score"]
        found[construct] = by_document.agg(predicted="sum", top="max")
    return found


def _scores(labels: pd.DataFrame, matrix: csr_matrix, folds: np.ndarray, workers: int) -> np.ndarray:
    """Trains on all labels, and calibrates on the random ones."""
    random, values = (labels["sample"] == "random").to_numpy(bool), labels["value"].to_numpy(int)
    if len(set(values[random])) < 2:
        return np.zeros(len(folds))
    known, known_folds = features(labels["text"].tolist()), _folds(labels)
    model = CrossFit.fit(known, values, known_folds, FOLDS, workers)
    calibration = LogisticRegression().fit(model.logits(known[random], known_folds[random])[:, None], values[random])
    return calibration.predict_proba(model.logits(matrix, folds)[:, None])[:, 1]


def _folds(rows: pd.DataFrame) -> np.ndarray:
    return np.array([zlib.crc32(name.encode()) % FOLDS for name in rows["volume"] + "/" + rows["document"]], int)
