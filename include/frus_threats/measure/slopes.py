"""A regression slope whose interval allows each document an error of its own size."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit


class Slope(NamedTuple):
    value: float
    low: float
    high: float
    # The value is the sum of the outcomes times these.
    weights: np.ndarray


def slope(
    outcome: np.ndarray,
    causes: np.ndarray,
    weights: np.ndarray,
    cells: np.ndarray,
    lags: int = 0,
    clusters: np.ndarray | None = None,
) -> Slope | None:
    """The first cause's weighted least-squares slope among rows of the same cell, or None if they cannot give one.

    A row is a document, weighted by its sentences: the same slope as on the sentences, with errors clustered by
    document. They are of the jackknife kind (HC3), since a few long documents carry much of the weight. With `lags`,
    rows are in order of time, and errors that many documents apart may be correlated (Newey and West). Where a
    document has several rows, `clusters` tells which.
    """
    codes = pd.factorize(cells)[0]
    shared = np.bincount(codes)[codes] > 1
    codes, weights = pd.factorize(codes[shared])[0], weights[shared].astype(float)
    columns = np.column_stack([outcome, causes])[shared].astype(float)
    totals = np.bincount(codes, weights)
    freedom = len(columns) - len(totals) - (columns.shape[1] - 1)
    if freedom < 2:
        return None
    means = np.column_stack([np.bincount(codes, weights * column) / totals for column in columns.T])
    centred = (columns - means[codes]) * np.sqrt(weights)[:, None]
    y, x = centred[:, 0], centred[:, 1:]
    if np.linalg.matrix_rank(x, tol=1e-6) < x.shape[1]:
        return None
    influence = np.linalg.pinv(x)
    coefficients = influence @ y
    leverage = weights / totals[codes] + np.einsum("ij,ji->i", x, influence)
    if leverage.max() > 1 - 1e-9:
        return None
    scores = influence[0] * (y - x @ coefficients) / (1 - leverage)
    if clusters is not None:
        scores = np.bincount(pd.factorize(clusters[shared])[0], scores)
        if (freedom := min(freedom, len(scores) - 1)) < 2:
            return None
    serial = sum(2 * (1 - lag / (lags + 1)) * (scores[lag:] @ scores[:-lag]) for lag in range(1, lags + 1))
    half = stdtrit(freedom, 0.975) * np.sqrt(scores @ scores + max(serial, 0))
    by_row = np.zeros(len(outcome))
    by_row[shared] = influence[0] * np.sqrt(weights)
    return Slope(float(coefficients[0]), float(coefficients[0] - half), float(coefficients[0] + half), by_row)
