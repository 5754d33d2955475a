"""The estimated shares of some groups: their intervals, their joint draws, and sums of them."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import betaincinv, ndtr, ndtri

from frus_threats.errors import FrusError
from frus_threats.measure.estimator.uncertainty import Counts

CRITICAL = float(ndtri(0.975))


class Shares:
    def __init__(self, groups: pd.DataFrame, facts: pd.DataFrame, expected: ArrayLike, counts: Counts | None) -> None:
        """With no `counts`, the shares are uncorrected and their error is unknown."""
        self._counts, self._sentences = counts, facts["sentences"].to_numpy(float)
        self._estimate = (np.asarray(expected) / self._sentences).clip(0, 1)
        low, high = (each / self._sentences for each in _interval(counts)) if counts else (np.nan, np.nan)
        table = facts.assign(estimate=self._estimate, low=low, high=high, expected=np.asarray(expected))
        outside = (table["estimate"] < table["design_low"] - 1e-9) | (table["estimate"] > table["design_high"] + 1e-9)
        table["disagrees"] = outside.astype("boolean").where(table["design_estimate"].notna())
        if clashing := groups.columns.intersection(table.columns).tolist():
            raise FrusError(f"A group cannot be named {clashing[0]}, which is a column of the result. Rename it.")
        self.table = groups.join(table)

    def combine(self, matrix: ArrayLike | sparse.sparray) -> pd.DataFrame:
        """A weighted sum of the shares for each row of `matrix`, with a normal interval. [[1, -1]] is a difference."""
        weights = sparse.csr_array(matrix if sparse.issparse(matrix) else np.atleast_2d(matrix), dtype=float)
        estimate, error = weights @ self._estimate, np.full(weights.shape[0], np.nan)
        if self._counts:
            of_counts, counts = weights @ sparse.diags_array(1 / self._sentences), self._counts
            summed = counts._replace(loadings=of_counts @ counts.loadings, shared=of_counts @ counts.shared)
            error = np.sqrt(summed.variance())
        half = CRITICAL * error
        return pd.DataFrame(
            {"estimate": estimate, "standard_error": error, "low": estimate - half, "high": estimate + half}
        )

    def covariance(self) -> np.ndarray:
        if not self._counts:
            return np.full((len(self.table),) * 2, np.nan)
        loadings, shared = self._counts.loadings, self._counts.shared
        return ((loadings @ loadings.T).toarray() + shared @ shared.T) / np.outer(self._sentences, self._sentences)

    def draws(self, seed: int, count: int = 2000) -> np.ndarray:
        """Groups by draws. Each group's are skewed as its interval is, and they are correlated across groups."""
        if not self._counts or self.table.empty:
            return np.full((len(self.table), count), np.nan)
        covariance = self.covariance()
        spread = np.sqrt(covariance.diagonal()).clip(1e-12)
        correlation = covariance / np.outer(spread, spread) + 1e-9 * np.eye(len(spread))
        normal = np.linalg.cholesky(correlation) @ np.random.default_rng(seed).standard_normal((len(spread), count))
        return (_quantiles(self._counts, ndtr(normal.T)) / self._sentences).T


def _quantiles(counts: Counts, levels: np.ndarray) -> np.ndarray:
    """Of the beta distribution that has each count's range, mean and variance. Groups are on the last axis."""
    size = np.maximum(counts.open, 1)
    mean = ((counts.mean - counts.least) / size).clip(1e-9, 1 - 1e-9)
    variance = (counts.variance() / size**2).clip(1e-18)
    strength = (mean * (1 - mean) / variance - 1).clip(1e-3, 1e9)
    return counts.least + counts.open * betaincinv(mean * strength, (1 - mean) * strength, levels)


def _interval(counts: Counts) -> tuple[np.ndarray, np.ndarray]:
    low, high = _quantiles(counts, np.array([[0.025], [0.975]]))
    most = counts.least + counts.open
    # Where the variance dwarfs the mean, a beta distribution hides nearly all of it beyond its 97.5th percentile.
    high = np.maximum(high, counts.mean + CRITICAL * np.sqrt(counts.variance()))
    if counts.is_whole:
        low, high = low.round(), np.minimum(high.round(), most)
        # No score rules out one error among sentences that nobody has read.
        low, high = low - (low >= high), high + (low >= high)
    return np.minimum(low.clip(counts.least), counts.mean), np.maximum(np.minimum(high, most), counts.mean)
