"""A share of sentences, corrected for a classifier's errors with random labels.

This is prediction-powered inference (Angelopoulos and others 2023), known to survey statisticians as the
difference estimator: the mean prediction over all sentences, plus the weighted mean error on the labelled ones.
"""

from typing import NamedTuple

import numpy as np
from scipy import stats

MIN_LABELS = 100
MIN_POSITIVES = 10
MIN_EFFECTIVE_LABELS = 50


class Rate(NamedTuple):
    estimate: float
    standard_error: float
    low: float
    high: float


def corrected_rate(values: np.ndarray, predictions: np.ndarray, inclusion: np.ndarray, mean_prediction: float) -> Rate:
    """The share of a fixed set of sentences, from labels drawn one by one with known `inclusion` probabilities.

    The documents are all known and only the draw is random, so the likeness of a document's sentences adds no
    variance. No prediction may come from a model that saw its sentence's label.
    """
    count = len(values)
    weights = (1 / inclusion) / (1 / inclusion).sum()
    errors = values - predictions
    bias = weights @ errors
    variance = np.sum((1 - inclusion) * (weights * (errors - bias)) ** 2) * count / (count - 1)
    estimate = float(np.clip(mean_prediction + bias, 0, 1))
    if (inclusion == 1).all():
        return Rate(estimate, 0.0, estimate, estimate)
    return Rate(estimate, float(np.sqrt(variance)), *_score_interval(estimate, variance, count))


def labels_only_rate(values: np.ndarray, inclusion: np.ndarray) -> Rate:
    return corrected_rate(values, np.zeros(len(values)), inclusion, 0.0)


def effective_labels(sentences: np.ndarray, inclusion: np.ndarray) -> float:
    """The size of an even draw that is worth as much as this design, given each document's sentences and chance.

    Many labels in one volume say nothing of another that has two, and no sample can show that of itself.
    """
    return float(sentences.sum() ** 2 / np.sum(sentences / inclusion))


def _score_interval(estimate: float, variance: float, count: int) -> tuple[float, float]:
    """Wilson's interval at the effective sample size. Estimate ± 2 errors falls short when positives are few."""
    binomial = estimate * (1 - estimate)
    size = binomial / variance if min(binomial, variance) > 1e-12 else count
    pull = stats.t.ppf(0.975, count - 1) ** 2 / size
    half = np.sqrt(pull * binomial + pull**2 / 4)
    centre = estimate + pull / 2
    return max(0.0, float((centre - half) / (1 + pull))), min(1.0, float((centre + half) / (1 + pull)))
