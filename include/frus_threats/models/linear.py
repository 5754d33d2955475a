"""The linear model: logistic regression on which stems and pairs of stems a sentence has, stop words included."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.utils import murmurhash3_32

from frus_threats.corpus.stems import stem_texts

BITS = 22
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def features(texts: Sequence[str]) -> csr_matrix:
    """One row for each text. Columns are hashes, so the same matrix serves every construct and every model."""
    stems = stem_texts(texts, keep_stop_words=True)
    distinct = pc.dictionary_encode(stems.flatten())
    hashes = np.array([murmurhash3_32(stem, positive=True) for stem in distinct.dictionary.to_pylist()], np.uint64)
    words = hashes[np.asarray(distinct.indices)]
    rows = np.asarray(pc.list_parent_indices(stems))
    adjacent = rows[:-1] == rows[1:]
    pairs = (words[:-1] << np.uint64(32) | words[1:])[adjacent]
    columns = np.concatenate([words, pairs]) * _MIXER >> np.uint64(64 - BITS)
    places = np.concatenate([rows, rows[1:][adjacent]]).astype(np.int32), columns.astype(np.int32)
    matrix = csr_matrix((np.ones(len(columns), np.float32), places), shape=(len(stems), 1 << BITS))
    matrix.data[:] = 1
    return matrix


@dataclass(frozen=True)
class LinearModel:
    columns: np.ndarray
    weights: np.ndarray
    intercept: float

    @classmethod
    def fit(cls, matrix: csr_matrix, values: ArrayLike, weights: np.ndarray | None = None) -> LinearModel:
        """Fits rows of `features` to labels of 0 and 1. Both values must occur."""
        yes = np.asarray(values, bool)
        # As np.unique would, without its sort.
        occurs = np.zeros(matrix.shape[1], bool)
        occurs[matrix.indices] = True
        columns = np.flatnonzero(occurs).astype(matrix.indices.dtype)
        renumbered = occurs.cumsum(dtype=np.int32)[matrix.indices] - 1
        seen = csr_matrix((matrix.data, renumbered, matrix.indptr), shape=(len(yes), len(columns)), dtype=np.float64)
        # Features that naive Bayes finds telling are penalised less (Wang and Manning 2012).
        for_, against = (np.asarray(seen[side].sum(axis=0)).ravel() + 1 for side in (yes, ~yes))
        scale = np.sqrt(np.abs(np.log(for_ / for_.sum() * against.sum() / against)))
        regression = LogisticRegression(alpha=np.sqrt(len(yes)) / 15, solver="newton-cg")
        regression.fit(seen.multiply(scale).tocsr(), yes, weights)
        return cls(columns, (regression.coef_[0] * scale).astype(np.float32), float(regression.intercept_[0]))

    def logits(self, matrix: csr_matrix) -> np.ndarray:
        """Log odds at the training labels' base rate, which enrichment puts above the real one."""
        dense = np.zeros(matrix.shape[1], np.float32)
        dense[self.columns] = self.weights
        return (matrix @ dense).astype(np.float64) + self.intercept
