"""A fitted error model: the normal posterior of its effects, and what that says of any sentence.

It is a logistic mixed model, with the score's log odds as an offset. The posterior is the Gaussian variational one
(Ormerod and Wand 2012), which, unlike the mode, gives chances that add up to the labels when effects are averaged out.
"""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from frus_threats.measure.estimator import terms

COEFFICIENT = "coefficient"
NODES, NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(5)


def chances(mean: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean chance where the log odds are normal, and how fast it rises with them."""
    chance, rise, spread = np.zeros(len(mean)), np.zeros(len(mean)), np.sqrt(variance)
    for node, weight in zip(NODES, NODE_WEIGHTS / NODE_WEIGHTS.sum(), strict=True):
        each = expit(mean + node * spread)
        chance += weight * each
        rise += weight * each * (1 - each)
    return chance, rise


class Precision:
    """The posterior's precision matrix, factored. No two levels of a nested grouping share a label, so each grouping
    is a diagonal block, and eliminating them from documents up leaves the factor sparse."""

    def __init__(self, matrix: sparse.csr_array, nested_sizes: list[int]) -> None:
        self._steps = []
        for size in nested_sizes:
            diagonal, across = matrix.diagonal()[:size], matrix[:size, size:]
            carried = sparse.diags_array(1 / diagonal) @ across
            self._steps.append((size, sparse.diags_array(diagonal**-0.5), carried))
            matrix = matrix[size:, size:] - across.T @ carried
        self._shared = np.linalg.inv(np.linalg.cholesky(matrix.toarray())).T

    def loadings(self, sums: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
        """Writes sums of effects as sums of independent standard normals: the nested ones, and those all share."""
        parts = []
        for size, scale, carried in self._steps:
            own = sums[:, :size]
            parts.append(own @ scale)
            sums = sums[:, size:] - own @ carried
        return sparse.hstack(parts, format="csr"), sums.toarray() @ self._shared


class ErrorModel:
    def __init__(self, labels: pd.DataFrame, effects: pd.DataFrame) -> None:
        """`labels` are those that it is fitted on. `effects` are as in error_effects, in order of `ordinal`."""
        self.labels, self.effects = labels, effects
        self.spreads = terms.SPREADS | dict(effects.groupby("term")["spread"].first())
        self._levels = {term: pd.Index(effects.loc[effects["term"] == term, "level"]) for term in terms.SPREADS}
        self._usual_context = labels["context"].mean()

    def shifts(self, rows: pd.DataFrame) -> tuple[sparse.csr_array, sparse.csr_array, np.ndarray]:
        """For rows of covariates: the fitted effects that each has, the curve aside. Then its levels that no label is
        from, as loadings on standard normals of their own, and the variance of those that are nested."""
        fitted, unseen, variance = [], [], np.zeros(len(rows))
        for term, level in terms.levels(rows).items():
            codes, names = pd.factorize(level)
            known = self._levels[term]
            place = np.append(known.get_indexer(names), -1)[codes]
            fitted.append(terms.indicators(place, len(known)))
            unseen.append(terms.indicators(np.where(place < 0, codes, -1), len(names)) * self.spreads[term])
            if term in terms.NESTED:
                variance += (place < 0) * self.spreads[term] ** 2
        context = rows[["context"]].to_numpy(float) - self._usual_context
        fitted += [sparse.csr_array((len(rows), terms.CURVE.shape[1])), sparse.csr_array(context)]
        return sparse.hstack(fitted, format="csr"), sparse.hstack(unseen, format="csr"), variance

    @cached_property
    def curve(self) -> sparse.csr_array:
        """The height of the curve at each knot, as sums of effects."""
        before = sparse.csr_array((len(terms.KNOTS), len(self.effects) - len(terms.COEFFICIENTS)))
        return sparse.hstack([before, terms.CURVE, sparse.csr_array((len(terms.KNOTS), 1))], format="csr")

    @cached_property
    def design(self) -> sparse.csr_array:
        scores = terms.log_odds(self.labels["probability"].to_numpy())
        return self.shifts(self.labels)[0] + terms.between_knots(scores) @ self.curve

    def fitted(self) -> tuple[np.ndarray, np.ndarray]:
        """`chances` of the labelled sentences."""
        mean = terms.log_odds(self.labels["probability"].to_numpy()) + self.design @ self.effects["effect"].to_numpy()
        return chances(mean, self.design @ self.effects["variance"].to_numpy())

    def precision(self) -> Precision:
        information = self.design.T @ (sparse.diags_array(self.fitted()[1]) @ self.design)
        prior = sparse.diags_array(self.effects["spread"].to_numpy() ** -2.0)
        return Precision((information + prior).tocsr(), [len(self._levels[term]) for term in terms.NESTED])
