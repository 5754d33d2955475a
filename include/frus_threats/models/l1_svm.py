"""The SVM with an L1 penalty: scikit-learn's LinearSVC, brought to its optimum sooner."""

import logging
import warnings
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import lasso_path
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

log = logging.getLogger(__name__)
FIRST_PASSES, PASSES_IN_A_STEP, MOST_STEPS = 10, 100, 5000
# How far the loss's slope along a weight may be from balancing the penalty's, which is 1.
TOLERANCE = 0.01
type ClassWeights = str | dict[int, float] | None


class L1SVM(BaseEstimator):
    """liblinear gets near the optimum in a few passes, but takes thousands to reach it, each over all sentences.

    Only those inside the margin count, and on them the squared hinge is least squares. So each further step is a
    lasso on those alone, which is Newton's method.
    """

    def __init__(self, class_weight: ClassWeights = None) -> None:
        self.class_weight = class_weight

    def fit(self, features: sparse.csr_matrix, labels: np.ndarray) -> Self:
        first = LinearSVC(penalty="l1", class_weight=self.class_weight, max_iter=FIRST_PASSES, random_state=0)
        margins = np.sqrt(compute_sample_weight(self.class_weight, labels))
        # As in liblinear, the intercept is one more weight.
        with_ones = sparse.hstack([features, np.ones((len(labels), 1))], "csr", float)
        signed = sparse.diags(np.where(labels, margins, -margins)) @ with_ones
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            first.fit(features, labels)
            weights = _optimum(signed, margins, np.append(first.coef_, first.intercept_))
        self.coef_, self.intercept_ = weights[None, :-1], weights[-1:]
        return self

    def decision_function(self, features: sparse.csr_matrix) -> np.ndarray:
        return features @ self.coef_[0] + self.intercept_


def _optimum(rows: sparse.csr_matrix, margins: np.ndarray, weights: np.ndarray) -> np.ndarray:
    def shortfall(weights: np.ndarray) -> np.ndarray:
        return np.maximum(margins - rows @ weights, 0)

    def cost(weights: np.ndarray) -> float:
        return np.abs(weights).sum() + np.square(shortfall(weights)).sum()

    for _ in range(MOST_STEPS):
        pull, inside = 2 * (short := shortfall(weights)) @ rows, short > 0
        if np.where(weights, np.abs(pull - np.sign(weights)), np.abs(pull) - 1).max() <= TOLERANCE:
            return weights
        step, before = _lasso(rows[inside], margins[inside], weights) - weights, cost(weights)
        # A whole step may draw other sentences into the margin.
        while cost(weights + step) > before:
            step /= 2
        weights = weights + step
    log.warning("An SVM stopped short of its optimum, after %d steps.", MOST_STEPS)
    return weights


def _lasso(rows: sparse.csr_matrix, targets: np.ndarray, start: np.ndarray) -> np.ndarray:
    if not len(targets):
        return np.zeros_like(start)
    # scikit-learn divides the squares by twice their number.
    _, weights, _ = lasso_path(
        rows.tocsc(),
        targets,
        alphas=[1 / (2 * len(targets))],
        coef_init=start.copy(),
        max_iter=PASSES_IN_A_STEP,
        tol=1e-9,
        precompute=False,
        check_input=False,
    )
    return weights[:, 0]
