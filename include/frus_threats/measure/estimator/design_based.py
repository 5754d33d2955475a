"""The estimate that rests on the random draw alone, and on no model of the errors.

It is prediction-powered inference with tuned power (Angelopoulos and others 2023), known to survey statisticians as
the regression estimator: the predictions for all sentences, plus the weighted mean error on the labelled ones.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from frus_threats.labels.frames import MIN_INCLUSION
from frus_threats.measure.estimator.grouping import Columns, first_true

MIN_LABELS = 100
MIN_EFFECTIVE_LABELS = 50
# A few sentences that entered a sampled document after the draw, such as its author's footnotes, are corrected as the
# rest are. That is off by at most their share, times the difference in the model's error on them.
MIN_FRAME_SHARE = 0.98
# The variance is as if the sample had shown this many more errors, so that it cannot collapse where it showed none.
ADDED_ERRORS = 2


class Power(NamedTuple):
    """The line from a score to a prediction. A useless model gets a slope of 0, and so costs no precision."""

    intercept: float
    slope: float

    def predict(self, scores: np.ndarray) -> np.ndarray:
        return self.intercept + self.slope * scores


def tuned_power(labels: pd.DataFrame) -> Power:
    """From all of a construct's random labels. Tuning on a group's few would bias its estimate."""
    scores, values = labels["probability"].to_numpy(float), labels["value"].to_numpy(float)
    if len(scores) < MIN_LABELS or np.ptp(scores) == 0:
        return Power(0.0, 1.0)
    slope = float(np.clip(np.cov(scores, values, bias=True)[0, 1] / scores.var(), 0, 1))
    return Power(float(values.mean() - slope * scores.mean()), slope)


def draws(labels: Columns, correcting_share: float) -> Columns:
    """What each labelled sentence adds to the sums of its denominator."""
    inclusion = labels["inclusion_probability"]
    drawn = (labels["corrects"] > 0) & (inclusion >= MIN_INCLUSION)
    # The sentences that a label stands for, its own included.
    stands_for = 1 / np.where(drawn, inclusion * correcting_share, np.inf)
    return {
        "labels": drawn,
        "by_people": drawn & labels["by_person"],
        "stands_for": stands_for,
        "spread": stands_for * (stands_for - drawn),
    }


def parts(labels: Columns, cells: Columns, power: Power, correcting_share: float) -> Columns:
    """What each labelled sentence adds to its group's sums."""
    drawn, _, stands_for, spread = draws(labels, correcting_share).values()
    value, predicted = labels["value"] * cells["weight"], power.predict(labels["probability"]) * cells["stated"]
    error = value - predicted
    return {
        "positives": drawn & (value == 1),
        "undrawn_predicted": predicted * ~(drawn | labels["selected"]),
        "value": stands_for * value,
        "spread_value": spread * value,
        "error": (stands_for - drawn) * error,
        "spread_error": spread * error,
        "spread_error_squared": spread * error**2,
    }


def effective_labels(whole: Columns) -> np.ndarray:
    """The size of an even draw that is worth as much as a group's design.

    Many labels in one volume say nothing of another that has two, and no sample can show that of itself.
    """
    return _ratio(whole["sentences"] ** 2, whole["per_inclusion"], np.inf)


def why_too_few(whole: Columns) -> pd.Series:
    """Why each group's own labels cannot correct it alone, or null. How many were positive plays no part."""
    unframed = (whole["unframed"] > 0) | (whole["framed"] < MIN_FRAME_SHARE * whole["sentences"])
    few = whole["labels"] < MIN_LABELS
    return first_true(
        {
            "text from outside FRUS has few labels": (whole["outside"] > 0) & (unframed | few),
            "not every sentence could have been drawn": unframed,
            f"fewer than {MIN_LABELS} random labels": few,
            "part of it was sampled too thinly": effective_labels(whole) < MIN_EFFECTIVE_LABELS,
        }
    )


def unscored_share(sums: Columns) -> np.ndarray:
    """Default and trained-on random labels count as they are. They leave this share of the errors to correct."""
    predicted = sums["open_predicted"].clip(0)
    return _ratio(predicted, predicted + sums["undrawn_predicted"].clip(0), 1)


def estimates(sums: Columns, whole: Columns) -> Columns:
    """From each group's sums, and those of its denominator. The documents are all known and only the draw is random,
    so the likeness of a document's sentences adds no variance."""
    labels, sentences = whole["labels"], whole["sentences"]
    others, left = whole["stands_for"] - labels, unscored_share(sums)
    mean_error = _ratio(sums["error"], others, 0)
    count = sums["known"] + sums["open_predicted"] + left * (sentences - labels) * mean_error
    # An estimate that the labels rule out is moved to the nearest that they allow.
    least = sums["least"] / sentences
    most = np.maximum(sums["most"], sums["least"] + sentences - whole["read"]) / sentences
    estimate = (count / sentences).clip(least, most)

    squares = sums["spread_error_squared"] - 2 * mean_error * sums["spread_error"] + mean_error**2 * whole["spread"]
    scale = labels / (labels - 1) / whole["stands_for"] ** 2
    variance = (squares * left + ADDED_ERRORS * whole["spread"] / labels) * scale
    critical = stdtrit(labels - 1, 0.975)
    half = critical * np.sqrt(variance.clip(0))

    alone = sums["value"] / whole["stands_for"]
    alone_variance = (sums["spread_value"] * (1 - 2 * alone) + alone**2 * whole["spread"]) * scale
    low, high = _score_interval(alone, alone_variance, labels, critical)
    return {
        "design_estimate": estimate,
        "design_low": (estimate - half).clip(least),
        "design_high": (estimate + half).clip(max=most),
        "labels_only_low": np.where(others > 0, low, alone),
        "labels_only_high": np.where(others > 0, high, alone),
    }


def _score_interval(
    estimate: np.ndarray, variance: np.ndarray, count: np.ndarray, critical: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's interval at the effective sample size."""
    binomial = estimate * (1 - estimate)
    pull = critical**2 / np.where(np.minimum(binomial, variance) > 1e-12, _ratio(binomial, variance, 0), count)
    centre, half = estimate + pull / 2, np.sqrt((pull * binomial + pull**2 / 4).clip(0))
    return ((centre - half) / (1 + pull)).clip(0), ((centre + half) / (1 + pull)).clip(max=1)


def _ratio(above: np.ndarray, below: np.ndarray, otherwise: float) -> np.ndarray:
    return np.divide(above, below, np.full(len(above), otherwise, float), where=below != 0)
