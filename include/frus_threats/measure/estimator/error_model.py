"""A fitted error model: the normal posterior of its effects, and what that says of any sentence.

It is a logistic mixed model, with the score's log odds as an offset. The posterior is the Gaussian variational one
(Ormerod and Wand 2012), which, unlike the mode, gives chances that add up to the labels when effects are averaged out.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from frus_threats.measure.estimator import terms
from frus_threats.measure.estimator.grouping import indicators

COEFFICIENT = "coefficient"
NODES, NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(5)


def chances(
    mean: np.ndarray, variance: np.ndarray, unit: np.ndarray | slice = slice(None)
) -> tuple[np.ndarray, np.ndarray]:
    """The mean chance where the log odds are normal, and how fast it rises with them.

    With `unit`, that says which variance each mean has.
    """
    odds_against, spread = np.exp(-mean), np.sqrt(variance)
    chance, squared = np.zeros(len(mean)), np.zeros(len(mean))
    for node, weight in zip(NODES, NODE_WEIGHTS / NODE_WEIGHTS.sum(), strict=True):
        each = 1 / (1 + odds_against * np.exp(-node * spread)[unit])
        chance += (weighted := weight * each)
        squared += weighted * each
    return chance, chance - squared


class Precision:
    """The posterior's precision matrix, factored. No two levels of a nested grouping share a label, so each grouping
    is a diagonal block, and eliminating them from documents up leaves the factor sparse."""

    def __init__(self, matrix: sparse.csr_array, nested_sizes: list[int]) -> None:
        self._size = count = sum(nested_sizes)
        left, each, parts = matrix[:count, :count], sparse.eye_array(count, format="csr"), []
        for size in nested_sizes:
            diagonal, across = left.diagonal()[:size], left[:size, size:]
            carried = sparse.diags_array(1 / diagonal) @ across
            parts.append(each[:, :size] @ sparse.diags_array(diagonal**-0.5))
            each, left = each[:, size:] - each[:, :size] @ carried, left[size:, size:] - across.T @ carried
        self._nested = sparse.hstack(parts, format="csr")
        self._across = (self._nested.T @ matrix[:count, count:]).tocsr()
        # Its product with its transpose is the covariance of the shared effects.
        self.root = np.linalg.inv(
            np.linalg.cholesky((matrix[count:, count:] - self._across.T @ self._across).toarray())
        ).T

    def loadings(self, sums: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Writes sums of effects as sums of independent standard normals, and of the few effects that all share."""
        nested = sums[:, : self._size] @ self._nested
        return nested, sums[:, self._size :] - nested @ self._across


class LevelEffects(NamedTuple):
    # Levels by fitted effects.
    fitted: sparse.csr_array
    # The spread of each level that no label is from, and 0 for the others.
    unseen: np.ndarray
    # What each adds to the variance of a sentence's log odds.
    variance: np.ndarray


class ErrorModel:
    def __init__(self, labels: pd.DataFrame, effects: pd.DataFrame) -> None:
        """`labels` are those that it is fitted on. `effects` are as in error_effects, in order of `ordinal`."""
        self.labels, self.effects = labels, effects
        self.spreads = terms.SPREADS | dict(effects.groupby("term")["spread"].first())
        self._of_term = {term: np.flatnonzero(effects["term"] == term) for term in terms.SPREADS}
        self._levels = {term: pa.array(effects["level"].iloc[own]) for term, own in self._of_term.items()}
        self._usual_context = labels["context"].mean()

    def effects_of(self, placed: terms.Placed) -> LevelEffects:
        ordinals = [
            np.append(self._of_term[term], -1)[pc.index_in(pa.array(names), self._levels[term]).fill_null(-1)]
            for term, names in placed.names.items()
        ]
        ordinal, counts = np.concatenate(ordinals), [*map(len, ordinals)]
        fitted = indicators(ordinal, len(self.effects))
        spread = np.repeat([self.spreads[term] for term in placed.names], counts) * (ordinal < 0)
        is_nested = np.repeat([term in terms.NESTED for term in placed.names], counts)
        return LevelEffects(fitted, spread, is_nested * spread**2 + fitted @ self.effects["variance"].to_numpy())

    def context(self, rows: pd.DataFrame) -> sparse.csr_array:
        """Rows by effects. The slope on the context is the last."""
        last = np.full(len(rows), len(self.effects) - 1)
        return indicators(last, len(self.effects), rows["context"].to_numpy(float) - self._usual_context)

    @cached_property
    def curve(self) -> sparse.csr_array:
        """The height of the curve at each knot, as sums of effects."""
        before = sparse.csr_array((len(terms.KNOTS), len(self.effects) - len(terms.COEFFICIENTS)))
        return sparse.hstack([before, terms.CURVE, sparse.csr_array((len(terms.KNOTS), 1))], format="csr")

    @cached_property
    def design(self) -> sparse.csr_array:
        scores = terms.log_odds(self.labels["probability"].to_numpy())
        placed = terms.Placed.of(self.labels)
        return (
            placed.matrix @ self.effects_of(placed).fitted
            + self.context(self.labels)
            + terms.between_knots(scores) @ self.curve
        )

    def fitted(self) -> tuple[np.ndarray, np.ndarray]:
        """`chances` of the labelled sentences."""
        mean = terms.log_odds(self.labels["probability"].to_numpy()) + self.design @ self.effects["effect"].to_numpy()
        return chances(mean, self.design @ self.effects["variance"].to_numpy())

    def precision(self, rise: np.ndarray) -> Precision:
        """`rise` is as `fitted` gives it."""
        information = self.design.T @ (sparse.diags_array(rise) @ self.design)
        prior = sparse.diags_array(self.effects["spread"].to_numpy() ** -2.0)
        return Precision((information + prior).tocsr(), [len(self._of_term[term]) for term in terms.NESTED])
