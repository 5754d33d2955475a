"""Predictions that never come from a model that saw the sentence's document.

The model in use has trained on many of a frame's positives, and scores those too well. Its errors on the random
labels would then not stand for its errors on the rest, and a correction built on them would be biased.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from frus_threats.models.linear import LinearModel

FOLDS = 5


def document_folds(volumes: Iterable[str], documents: Iterable[str]) -> np.ndarray:
    names = (f"{volume}/{document}" for volume, document in zip(volumes, documents, strict=True))
    return np.array([zlib.crc32(name.encode()) % FOLDS for name in names], int)


@dataclass(frozen=True)
class CrossFit:
    # A fold has no model where the other folds' labels are all alike.
    models: dict[int, LinearModel]
    calibration: LogisticRegression

    @classmethod
    def fit(cls, matrix: csr_matrix, values: np.ndarray, folds: np.ndarray, random: np.ndarray) -> "CrossFit":
        """Trains on all labels and calibrates on the `random` ones, among which both values must occur."""
        others = {fold: folds != fold for fold in range(FOLDS)}
        models = {
            fold: LinearModel.fit(matrix[rows], values[rows])
            for fold, rows in others.items()
            if len(np.unique(values[rows])) == 2
        }
        return cls(models, LogisticRegression().fit(_logits(models, matrix[random], folds[random]), values[random]))

    def predict(self, matrix: csr_matrix, folds: np.ndarray) -> np.ndarray:
        return self.calibration.predict_proba(_logits(self.models, matrix, folds))[:, 1]


def _logits(models: dict[int, LinearModel], matrix: csr_matrix, folds: np.ndarray) -> np.ndarray:
    logits = np.zeros((len(folds), 1))
    for fold, model in models.items():
        logits[folds == fold, 0] = model.logits(matrix[folds == fold])
    return logits
