"""From logits to probabilities at the real base rate, and to a threshold. Random labels only."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, minimize
from scipy.sparse import csr_matrix
from scipy.special import expit

# How firmly slopes and intercept are held at "change nothing". It matters only while labels are few.
SLOPE_PRIOR, INTERCEPT_PRIOR = 2.0, 0.25
MIN_POSITIVES_FOR_THRESHOLD = 5


def fit_calibration(logits: np.ndarray, values: ArrayLike) -> np.ndarray:
    """Platt scaling of one or more columns of logits: a slope for each, then the intercept.

    It shrinks towards the first column as it is, which is the result for no labels at all.
    """
    design = np.column_stack([logits, np.ones(len(logits))])
    unchanged = np.eye(design.shape[1])[0]
    firmness = np.array([*[SLOPE_PRIOR] * logits.shape[1], INTERCEPT_PRIOR])
    # A negative slope would let the held-out labels turn a model that learnt the opposite into a good one.
    lowest = np.append(-unchanged[:-1], -np.inf)
    return unchanged + ridge_shift(design, logits[:, 0], np.asarray(values, float), firmness, lowest)


def ridge_shift(
    design: np.ndarray | csr_matrix,
    logits: np.ndarray,
    values: np.ndarray,
    penalty: float | np.ndarray,
    lowest: float | np.ndarray = -np.inf,
) -> np.ndarray:
    """What to add to a logistic model's weights, given the logits that it has now. The penalty holds that near 0."""

    def loss(shift: np.ndarray) -> tuple[float, np.ndarray]:
        shifted, pull = logits + design @ shift, penalty * shift
        value = (np.logaddexp(0, shifted) - values * shifted).sum() + pull @ shift / 2
        return value, design.T @ (expit(shifted) - values) + pull

    none = np.zeros(design.shape[1])
    return minimize(loss, none, jac=True, method="L-BFGS-B", bounds=Bounds(lowest)).x if len(none) else none


def calibrated(logits: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    return expit((logits * calibration[:-1]).sum(axis=1) + calibration[-1])


def best_threshold(probabilities: np.ndarray) -> float:
    """The threshold with the highest F1 that calibrated probabilities expect: half that F1 (Lipton et al. 2014).

    The F1 that the labels themselves give has a flat, noisy peak.
    """
    if probabilities.sum() < MIN_POSITIVES_FOR_THRESHOLD:
        return 0.5
    found = np.sort(probabilities)[::-1].cumsum()
    return float((found / (np.arange(1, len(found) + 1) + found[-1])).max())


def calibration_error(probabilities: ArrayLike, values: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Expected calibration error, over ten bins of equal width."""
    stated = np.asarray(probabilities, float)
    weight = np.ones(len(stated)) if weights is None else np.asarray(weights, float)
    gaps = np.bincount(np.minimum(stated * 10, 9).astype(int), weight * (stated - np.asarray(values, float)))
    return float(np.abs(gaps).sum() / weight.sum())
