"""A regression slope whose interval allows each document an error of its own size."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit


class Slope(NamedTuple):
    value: float
    low: float
    high: float


class Regression(NamedTuple):
    """Weighted least squares among rows of the same cell, for any outcome.

    A row is a document, weighted by its sentences: the same slope as on the sentences, with errors clustered by
    document. They are of the jackknife kind (HC3), since a few long documents carry much of the weight.
    """

    cell: np.ndarray
    # Each row's part of its cell's weight.
    part: np.ndarray
    # Causes by rows: how far each is from its cell's mean, and how each one's slope moves with the outcome.
    centred: np.ndarray
    influence: np.ndarray
    leverage: np.ndarray
    cluster: np.ndarray
    freedom: int

    @classmethod
    def on(
        cls, causes: np.ndarray, weights: np.ndarray, cells: np.ndarray, clusters: np.ndarray | None = None
    ) -> Regression | None:
        """None if the rows cannot give a slope. Where a document has several rows, `clusters` tells which."""
        cell, part, centred = _centred(causes, weights, cells)
        sizes = np.bincount(cell)
        # A row that is alone in its cell says nothing, and belongs to no cluster.
        shared, cluster = sizes[cell] > 1, np.full(len(cell), -1)
        cluster[shared] = pd.factorize((np.arange(len(cell)) if clusters is None else clusters)[shared])[0]
        freedom = min(len(cell) - len(sizes) - len(centred), cluster.max(initial=-1))
        products = (centred * weights) @ centred.T
        if freedom < 2 or np.linalg.matrix_rank(products, tol=1e-12 * max(1, products.max())) < len(centred):
            return None
        influence = _influence(centred, weights)
        leverage = shared * (part + (centred * influence).sum(axis=0))
        return cls(cell, part, centred, influence, leverage, cluster, freedom) if leverage.max() <= 1 - 1e-9 else None

    def slope(self, outcome: np.ndarray, lags: int = 0) -> Slope:
        """That of the first cause. With `lags`, rows are in order of time, and errors that many documents apart may be
        correlated (Newey and West)."""
        slopes = self.influence @ outcome
        residuals = _within(self.cell, self.part, outcome) - slopes @ self.centred
        scores = np.bincount(self.cluster + 1, self.influence[0] * residuals / (1 - self.leverage))[1:]
        serial = sum(2 * (1 - lag / (lags + 1)) * (scores[lag:] @ scores[:-lag]) for lag in range(1, lags + 1))
        half = stdtrit(self.freedom, 0.975) * np.sqrt(scores @ scores + max(serial, 0))
        return Slope(float(slopes[0]), float(slopes[0] - half), float(slopes[0] + half))


def slope_weights(cause: np.ndarray, weights: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Those that turn outcomes into the slope. Unlike an interval, that takes no more than two rows."""
    return _influence(_centred(cause, weights, cells)[2], weights)[0]


def _centred(causes: np.ndarray, weights: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`Regression.cell`, `part` and `centred`."""
    cell = pd.factorize(cells)[0]
    part = weights / np.bincount(cell, weights)[cell]
    return cell, part, np.array([_within(cell, part, each) for each in np.atleast_2d(causes.T)])


def _influence(centred: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weighted = centred * weights
    return np.linalg.inv(weighted @ centred.T) @ weighted


def _within(cell: np.ndarray, part: np.ndarray, values: np.ndarray) -> np.ndarray:
    return values - np.bincount(cell, part * values)[cell]
