"""How good predictions are, how sure that is, and the log of results."""

import secrets
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.metrics import precision_recall_curve

from frus_threats.steps import Work
from frus_threats.steps.checks import check_tables
from frus_threats.store.datasets import RESULTS

DRAWS = 1000


class Prediction(NamedTuple):
    """A model's yes or no for each sentence, and a score that ranks them."""

    predicted: np.ndarray
    score: np.ndarray


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def evaluate(truth: ArrayLike, prediction: Prediction, weights: ArrayLike | None = None) -> dict[str, float]:
    """Accuracy, precision, recall, F1 and average precision. As in scikit-learn, a ratio with nothing below it is 0."""
    one_document = np.zeros(np.shape(truth), int)
    draws = Bootstrap(truth, one_document, weights, draws=0).draws(prediction)
    return {metric: float(values[0]) for metric, values in draws.items()}


class Bootstrap:
    """Resamples whole documents, since sentences of one document are not independent.

    Every prediction meets the same seeded resamples, so differences between two are paired. `documents` holds one id
    a sentence, unique across volumes.
    """

    def __init__(
        self, truth: ArrayLike, documents: ArrayLike, weights: ArrayLike | None = None, draws: int = DRAWS
    ) -> None:
        self._truth = np.asarray(truth, bool)
        self._weights = np.ones(len(self._truth)) if weights is None else np.asarray(weights, float)
        distinct, self._documents = np.unique(np.asarray(documents), return_inverse=True)
        count, random = len(distinct), np.random.default_rng(0)
        # How often each document is in each resample. The first column is the sample itself.
        self._times = np.ones((count, draws + 1))
        for draw in range(1, draws + 1):
            self._times[:, draw] = np.bincount(random.integers(count, size=count), minlength=count)
        # A prediction is often measured alone, and then against several others.
        self._drawn: dict[bytes, dict[str, np.ndarray]] = {}

    def intervals(self, prediction: Prediction) -> dict[str, Estimate]:
        return {metric: _estimate(values) for metric, values in self.draws(prediction).items()}

    def differences(self, first: Prediction, second: Prediction) -> dict[str, Estimate]:
        """Each metric of `first` minus that of `second`."""
        subtracted = self.draws(second)
        return {metric: _estimate(values - subtracted[metric]) for metric, values in self.draws(first).items()}

    def share(self, chosen: ArrayLike) -> Estimate:
        """The share of the sentences for which `chosen` is true."""
        no, yes = self._totals(np.asarray(chosen, int), 2)
        return _estimate(_ratio(yes, yes + no))

    def draws(self, prediction: Prediction) -> dict[str, np.ndarray]:
        """Each metric on the sample, and then on every resample."""
        predicted, score = np.asarray(prediction.predicted, bool), np.asarray(prediction.score, float)
        if (key := predicted.tobytes() + score.tobytes()) not in self._drawn:
            self._drawn[key] = self._metrics(predicted, score)
        return self._drawn[key]

    def _metrics(self, predicted: np.ndarray, score: np.ndarray) -> dict[str, np.ndarray]:
        rejected, false_alarms, missed, found = self._totals(2 * self._truth + predicted, 4)
        return {
            "accuracy": _ratio(found + rejected, found + rejected + false_alarms + missed),
            "precision": _ratio(found, found + false_alarms),
            "recall": _ratio(found, found + missed),
            "f1": _ratio(2 * found, 2 * found + false_alarms + missed),
            "average_precision": self._average_precision(score),
        }

    def _average_precision(self, score: np.ndarray) -> np.ndarray:
        # Recall only moves at a positive's score, so sentences are pooled between those, and no resample is sorted.
        steps = np.unique(-score[self._truth])
        step = np.searchsorted(steps, -score)
        totals = self._totals(2 * step + self._truth, 2 * len(steps) + 2)
        negatives, positives = totals[0::2], totals[1::2]
        precision = _ratio(positives.cumsum(axis=0), (positives + negatives).cumsum(axis=0))
        return _ratio((positives * precision).sum(axis=0), positives.sum(axis=0))

    def _totals(self, cell: np.ndarray, cells: int) -> np.ndarray:
        """The weight of the sentences in each cell, in each resample."""
        by_document = sparse.csr_array((self._weights, (cell, self._documents)), shape=(cells, len(self._times)))
        return by_document @ self._times


def best_f1_threshold(truth: np.ndarray, score: np.ndarray) -> float:
    """The score above which saying yes gives the highest F1."""
    if not truth.any():
        return 0.0
    precision, recall, thresholds = precision_recall_curve(truth, score)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    # scikit-learn says yes at a threshold, and we say yes above one.
    return thresholds[np.argmax(f1[:-1])] - 1e-6


def result_rows(metrics: Mapping[str, float | Estimate], **columns: Any) -> list[dict[str, Any]]:
    """Rows of `results`, one for each metric, that share `columns` such as experiment and model."""
    return [
        {**columns, "metric": metric, **(found._asdict() if isinstance(found, Estimate) else {"value": float(found)})}
        for metric, found in metrics.items()
    ]


def add_results(work: Work, name: str, rows: Iterable[Mapping[str, Any]]) -> str:
    """Adds one run to `results`, as a record of its own that nothing replaces. Returns its `run_id`."""
    now = datetime.now(UTC).replace(tzinfo=None)
    run_id = f"{now:%Y%m%dT%H%M%S}-{secrets.token_hex(3)}"
    stamped = [{**row, "run_id": run_id, "finished_at": now} for row in rows]
    record = work.store.stage(RESULTS.name(name, run_id), work.key, {"results": stamped})
    check_tables(work.store, [record])
    work.store.commit(record)
    return run_id


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.zeros_like(above), where=below > 0)


def _estimate(draws: np.ndarray) -> Estimate:
    low, high = np.percentile(draws[1:], [2.5, 97.5])
    return Estimate(float(draws[0]), float(low), float(high))
