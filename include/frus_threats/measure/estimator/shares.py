"""The estimated shares of some groups: their intervals, their joint draws, and sums of them."""

from functools import cached_property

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
        self.groups, self._facts, self.expected, self._counts = groups, facts, np.asarray(expected), counts
        self.sentences = facts["sentences"].to_numpy(float)
        self.estimate = (self.expected / self.sentences).clip(0, 1)

    @cached_property
    def table(self) -> pd.DataFrame:
        low, high = _interval(self._counts) / self.sentences if self._counts else (np.nan, np.nan)
        least, most = (self._facts[name].to_numpy() for name in ("design_low", "design_high"))
        outside = (self.estimate < least - 1e-9) | (self.estimate > most + 1e-9)
        found = {"estimate": self.estimate, "low": low, "high": high, "expected": self.expected}
        found["disagrees"] = pd.arrays.BooleanArray(outside, np.isnan(least))
        if clashing := [name for name in self.groups if name in self._facts or name in found]:
            raise FrusError(f"A group cannot be named {clashing[0]}, which is a column of the result. Rename it.")
        return pd.concat([self.groups, self._facts, pd.DataFrame(found)], axis=1)

    def combine(self, matrix: ArrayLike | sparse.sparray) -> pd.DataFrame:
        """A weighted sum of the shares for each row of `matrix`, with a normal interval. [[1, -1]] is a difference."""
        weights = sparse.csr_array(matrix if sparse.issparse(matrix) else np.atleast_2d(matrix), dtype=float)
        estimate, error = weights @ self.estimate, np.full(weights.shape[0], np.nan)
        if self._counts:
            of_counts, counts = weights.copy(), self._counts
            of_counts.data /= self.sentences[weights.indices]
            summed = counts._replace(loadings=of_counts @ counts.loadings, shared=of_counts @ counts.shared)
            error = np.sqrt(summed.variance())
        half = CRITICAL * error
        return pd.DataFrame(
            {"estimate": estimate, "standard_error": error, "low": estimate - half, "high": estimate + half}
        )

    def covariance(self) -> np.ndarray:
        if not self._counts:
            return np.full((len(self.groups),) * 2, np.nan)
        # SciPy sorts them in place when it likes, which would change the last digits between two calls.
        loadings, shared = self._counts.loadings.sorted_indices(), self._counts.shared @ self._counts.root
        return ((loadings @ loadings.T).toarray() + shared @ shared.T) / np.outer(self.sentences, self.sentences)

    def draws(self, seed: int, count: int = 2000) -> np.ndarray:
        """Groups by draws. Each group's are skewed as its interval is, and they are correlated across groups."""
        if not self._counts or not len(self.groups):
            return np.full((len(self.groups), count), np.nan)
        covariance = self.covariance()
        spread = np.sqrt(covariance.diagonal()).clip(1e-12)
        correlation = covariance / np.outer(spread, spread) + 1e-9 * np.eye(len(spread))
        normal = np.linalg.cholesky(correlation) @ np.random.default_rng(seed).standard_normal((len(spread), count))
        return (_quantiles(self._counts, self._counts.variance(), ndtr(normal.T)) / self.sentences).T


def _quantiles(counts: Counts, variance: np.ndarray, levels: np.ndarray, needed: ArrayLike = True) -> np.ndarray:
    """Of the beta distribution that has each count's range, mean and variance. Groups are on the last axis.

    Those that are not `needed` are given as the least count.
    """
    size = np.maximum(counts.open, 1)
    mean = ((counts.mean - counts.least) / size).clip(1e-9, 1 - 1e-9)
    variance = (variance / size**2).clip(1e-18)
    strength = (mean * (1 - mean) / variance - 1).clip(1e-3, 1e9)
    shares = np.zeros(np.broadcast_shapes(mean.shape, levels.shape))
    betaincinv(mean * strength, (1 - mean) * strength, levels, out=shares, where=needed)
    return counts.least + counts.open * shares


def _interval(counts: Counts) -> np.ndarray:
    levels = np.array([[0.025], [0.975]])
    # Most pairs are so rare that, by Markov's inequality, these would be rounded away.
    needed = (counts.mean - counts.least >= (1 - levels) / 2) | (counts.printed is not None)
    low, high = _quantiles(counts, variance := counts.variance(), levels, needed)
    most = counts.least + counts.open
    # Where the variance dwarfs the way to an end of its range, a beta distribution hides nearly all of it in one tail.
    half = CRITICAL * np.sqrt(variance)
    high = np.maximum(high, counts.mean + half)
    low = np.where(counts.mean > (counts.least + most) / 2, np.minimum(low, counts.mean - half), low)
    if counts.printed:
        of_printed = _interval(counts.printed)
        low, high = np.minimum(low, of_printed[0]), np.maximum(high, of_printed[1])
    else:
        low, high = low.round(), np.minimum(high.round(), most)
        # No score rules out one error among sentences that nobody has read.
        low, high = low - (low >= high), high + (low >= high)
    return np.array([np.minimum(low, counts.mean), np.maximum(high, counts.mean)]).clip(*counts.bounds)
