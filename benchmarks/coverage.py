"""How often the corrected 95% intervals hold the true share, in simulation.

    python benchmarks/coverage.py [DRAWS]

An invented archive has the size of the Berlin frame. Threats cluster in documents and in crises, and harmless talk in
a crisis sounds alarming, so that a classifier's error changes with the period. Each draw takes new random and
enriched labels, and runs the package's own cross-fitting and estimator.
"""

import sys

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from scipy.special import expit

from frus_threats.measure.rates import MIN_LABELS, MIN_POSITIVES, corrected_rate, labels_only_rate
from frus_threats.measure.validation_sample import FOLDS, fit_predictor
from frus_threats.models.linear import LinearModel

MONTHS = 144
GRAINS = {"month": 1, "quarter": 3, "year": 12}
WORDS, PHRASES = 6000, 200_000


def invent_archive(rng: np.random.Generator, size: int = 63_832) -> tuple[pd.DataFrame, csr_matrix]:
    lengths = np.ceil(rng.lognormal(3.2, 0.9, size)).astype(int)
    document = np.repeat(np.arange(size), lengths)[:size]
    crisis = np.sin(np.arange(MONTHS) / 7) ** 8
    month = rng.choice(MONTHS, size, p=(0.15 + crisis) / (0.15 + crisis).sum())[document]
    value = rng.random(size) < expit(-3.15 + 0.7 * crisis[month] + rng.normal(0, 0.9, size)[document])
    # Everyday words, one of the document's own, rare phrases by which a model can know a sentence again, and two
    # words that may be alarming, as harmless talk in a crisis can be.
    words = rng.integers(300, WORDS, (size, 15))
    words[:, 0] = 300 + document % (WORDS - 300)
    words[:, 7:] = rng.integers(WORDS, PHRASES, (size, 8))
    alarming = rng.random((size, 2)) < np.where(value, 0.62, 0.015 + 0.06 * crisis[month])[:, None]
    words[:, 1:3] = np.where(alarming, rng.integers(0, 300, (size, 2)), words[:, 1:3])
    matrix = csr_matrix((np.ones(words.size), words.ravel(), np.arange(size + 1) * 15), shape=(size, PHRASES))
    matrix.sum_duplicates()
    sentences = {"value": value.astype(int), "month": month, "fold": document % FOLDS, "alarm": alarming.sum(axis=1)}
    return pd.DataFrame(sentences), matrix


def draw_intervals(
    rng: np.random.Generator, archive: pd.DataFrame, matrix: csr_matrix, labels: int, enriched_labels: int
) -> list[dict[str, object]]:
    value, fold = archive.value.to_numpy(), archive.fold.to_numpy()
    random = np.isin(np.arange(len(archive)), rng.choice(len(archive), labels, replace=False))
    appeal = np.where(random, 0, 1 + 15 * archive.alarm)
    enriched = rng.choice(len(archive), enriched_labels, replace=False, p=appeal / appeal.sum())
    known = np.concatenate([np.flatnonzero(random), enriched])
    cross_fit = fit_predictor(matrix[known], value[known], fold[known], random[known])
    classifier = expit(LinearModel.fit(matrix[enriched], value[enriched]).logits(matrix))
    predictors = {"cross-fitted": cross_fit(matrix, fold), "not cross-fitted": classifier}
    rows: list[dict[str, object]] = []
    for grain, months in GRAINS.items():
        for period in archive.groupby(archive.month // months).indices.values():
            drawn = period[random[period]]
            if len(drawn) < MIN_LABELS or value[drawn].sum() < MIN_POSITIVES:
                continue
            truth, inclusion = value[period].mean(), np.full(len(drawn), labels / len(archive))
            rates = {"labels alone": labels_only_rate(value[drawn], inclusion)}
            for name, predicted in predictors.items():
                rates[name] = corrected_rate(value[drawn], predicted[drawn], inclusion, predicted[period].mean())
            rows += [
                {
                    "grain": grain,
                    "method": name,
                    "covered": rate.low <= truth <= rate.high,
                    "width": rate.high - rate.low,
                    "error": rate.estimate - truth,
                    "classifier's error": classifier[period].mean() - truth,
                }
                for name, rate in rates.items()
            ]
    return rows


def simulate(draws: int, labels: int, enriched_labels: int, size: int = 63_832) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    rows = []
    for _ in range(draws):
        rows += draw_intervals(rng, *invent_archive(rng, size), labels, enriched_labels)
    return pd.DataFrame(rows)


if __name__ == "__main__":
    draws = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    for labels, enriched_labels in ((7500, 9000), (1800, 6000)):
        intervals = simulate(draws, labels, enriched_labels).groupby(["method", "grain"])
        print(f"\n{labels} random labels, {enriched_labels} enriched, {draws} draws")
        print(intervals.mean().assign(intervals=intervals.size()).round(4).to_string())
