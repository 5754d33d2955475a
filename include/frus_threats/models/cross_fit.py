"""Linear predictions that never come from a model that saw the sentence's fold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix

from frus_threats.models.linear import LinearModel
from frus_threats.parallel import map_in_processes


@dataclass(frozen=True)
class CrossFit:
    # A fold has no model where the other folds' labels are all alike.
    models: dict[int, LinearModel]

    @classmethod
    def fit(cls, matrix: csr_matrix, values: ArrayLike, folds: np.ndarray, count: int, workers: int = 1) -> CrossFit:
        """`folds` numbers each row's fold, from 0 to `count` - 1."""
        yes = np.asarray(values, bool)
        others = {fold: folds != fold for fold in range(count) if len(np.unique(yes[folds != fold])) == 2}
        models = map_in_processes(lambda rows: LinearModel.fit(matrix[rows], yes[rows]), [*others.values()], workers)
        return cls(dict(zip(others, models, strict=True)))

    def logits(self, matrix: csr_matrix, folds: np.ndarray) -> np.ndarray:
        """0 in a fold that has no model."""
        logits = np.zeros(len(folds))
        for fold, model in self.models.items():
            logits[folds == fold] = model.logits(matrix[folds == fold])
        return logits
