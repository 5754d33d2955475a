"""The estimate that rests on the random draw alone, and on no model of the errors.

It is prediction-powered inference with tuned power (Angelopoulos and others 2023), known to survey statisticians as
the regression estimator: the predictions for all sentences, plus the weighted mean error on the labelled ones.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from frus_threats.labels.frames import MIN_INCLUSION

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


def draws(labels: pd.DataFrame, correcting_share: float) -> dict[str, np.ndarray]:
    """What each labelled sentence adds to the sums of its denominator."""
    inclusion = labels["inclusion_probability"].to_numpy(float)
    drawn = labels["corrects"].to_numpy(bool) & (inclusion >= MIN_INCLUSION)
    # The sentences that a label stands for, its own included.
    stands_for = np.where(drawn, 1 / (inclusion * correcting_share), 0)
    return {
        "labels": drawn,
        "by_people": drawn & (labels["coder_kind"] == "person").to_numpy(),
        "stands_for": stands_for,
        "spread": stands_for * (stands_for - drawn),
    }


def parts(labels: pd.DataFrame, cells: pd.DataFrame, power: Power, correcting_share: float) -> dict[str, np.ndarray]:
    """What each labelled sentence adds to its group's sums."""
    drawn, _, stands_for, spread = draws(labels, correcting_share).values()
    value = (labels["value"] * cells["weight"]).to_numpy(float)
    predicted = power.predict(labels["probability"].to_numpy(float)) * cells["stated"].to_numpy(float)
    error = value - predicted
    return {
        "positives": drawn & (value == 1),
        "undrawn_predicted": predicted * ~drawn,
        "value": stands_for * value,
        "spread_value": spread * value,
        "error": (stands_for - drawn) * error,
        "spread_error": spread * error,
        "spread_error_squared": spread * error**2,
    }


def effective_labels(whole: pd.DataFrame) -> pd.Series:
    """The size of an even draw that is worth as much as a group's design.

    Many labels in one volume say nothing of another that has two, and no sample can show that of itself.
    """
    return whole["sentences"] ** 2 / whole["per_inclusion"]


def why_too_few(whole: pd.DataFrame) -> pd.Series:
    """Why each group's own labels cannot correct it alone, or null. How many were positive plays no part."""
    unframed = (whole["unframed"] > 0) | (whole["framed"] < MIN_FRAME_SHARE * whole["sentences"])
    reasons = [
        ((whole["outside"] > 0) & (unframed | (whole["labels"] < MIN_LABELS)), "text from outside FRUS has few labels"),
        (unframed, "not every sentence could have been drawn"),
        (whole["labels"] < MIN_LABELS, f"fewer than {MIN_LABELS} random labels"),
        (effective_labels(whole) < MIN_EFFECTIVE_LABELS, "part of it was sampled too thinly"),
    ]
    return pd.Series(None, whole.index, "str").case_when(reasons)


def unscored_share(sums: pd.DataFrame) -> pd.Series:
    """Labels that were not drawn at random count as they are. They leave this share of the errors to correct."""
    predicted = sums["open_predicted"].clip(lower=0)
    return (predicted / (predicted + sums["undrawn_predicted"].clip(lower=0))).fillna(1)


def estimates(sums: pd.DataFrame, whole: pd.DataFrame) -> pd.DataFrame:
    """From each group's sums, and those of its denominator. The documents are all known and only the draw is random,
    so the likeness of a document's sentences adds no variance."""
    labels, sentences = whole["labels"], whole["sentences"]
    others, left = whole["stands_for"] - labels, unscored_share(sums)
    mean_error = (sums["error"] / others).fillna(0)
    count = sums["known"] + sums["open_predicted"] + left * (sentences - labels) * mean_error
    estimate = (count / sentences).clip(0, 1)

    squares = sums["spread_error_squared"] - 2 * mean_error * sums["spread_error"] + mean_error**2 * whole["spread"]
    scale = labels / (labels - 1) / whole["stands_for"] ** 2
    variance = (squares * left + ADDED_ERRORS * whole["spread"] / labels) * scale
    critical = stdtrit(labels - 1, 0.975)
    half = critical * np.sqrt(variance.clip(lower=0))

    alone = sums["value"] / whole["stands_for"]
    alone_variance = (sums["spread_value"] * (1 - 2 * alone) + alone**2 * whole["spread"]) * scale
    low, high = _score_interval(alone, alone_variance, labels, critical)
    return pd.DataFrame(
        {
            "design_estimate": estimate,
            "design_low": (estimate - half).clip(lower=0),
            "design_high": (estimate + half).clip(upper=1),
            "labels_only_low": low.where(others > 0, alone),
            "labels_only_high": high.where(others > 0, alone),
        }
    )


def _score_interval(
    estimate: pd.Series, variance: pd.Series, count: pd.Series, critical: pd.Series
) -> tuple[pd.Series, pd.Series]:
    """Wilson's interval at the effective sample size."""
    binomial = estimate * (1 - estimate)
    pull = critical**2 / (binomial / variance).where(np.minimum(binomial, variance) > 1e-12, count)
    centre, half = estimate + pull / 2, np.sqrt((pull * binomial + pull**2 / 4).clip(lower=0))
    return ((centre - half) / (1 + pull)).clip(lower=0), ((centre + half) / (1 + pull)).clip(upper=1)
