from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from frus_threats.models.metrics import Bootstrap, Estimate, Prediction, add_results, evaluate, result_rows
from frus_threats.store import Store


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.booleans(), st.integers(-2, 2), st.floats(0.5, 20)), min_size=1, max_size=30))
def test_metrics_equal_scikit_learns_with_ties_and_weights(rows):
    truth, score, weights = map(np.array, zip(*rows, strict=True))
    predicted = score > 0
    precision, recall, f1, _ = reference.precision_recall_fscore_support(
        truth, predicted, average="binary", sample_weight=weights, zero_division=0
    )
    assert evaluate(truth, Prediction(predicted, score), weights) == pytest.approx(
        {
            "accuracy": np.average(truth == predicted, weights=weights),
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "average_precision": reference.average_precision_score(truth, score, sample_weight=weights),
        }
    )


def noisy(truth, noise, seed):
    score = truth - 0.5 + np.random.default_rng(seed).normal(0, noise, len(truth))
    return Prediction(score > 0, score)


TRUTH = np.random.default_rng(0).random(600) < 0.2


def test_copies_of_a_sentence_in_its_document_do_not_narrow_the_interval():
    prediction, documents = noisy(TRUTH, 0.5, 1), np.arange(600)
    once = Bootstrap(TRUTH, documents).intervals(prediction)
    copied = Prediction(*(part.repeat(5) for part in prediction))
    for metric, estimate in Bootstrap(TRUTH.repeat(5), documents.repeat(5)).intervals(copied).items():
        assert estimate == pytest.approx(once[metric])


def test_the_interval_of_a_share_is_the_binomial_one_when_each_document_has_one_sentence():
    share = Bootstrap(TRUTH, np.arange(600)).share(TRUTH)
    assert share.value == TRUTH.mean()
    assert share.high - share.low == pytest.approx(2 * 1.96 * TRUTH.std() / 600**0.5, rel=0.1)


def test_pairing_finds_a_small_steady_gain_that_separate_intervals_miss():
    worse = noisy(TRUTH, 0.6, 1)
    better = Prediction(np.where(np.arange(600) < 60, TRUTH, worse.predicted), worse.score)
    bootstrap = Bootstrap(TRUTH, np.arange(600))
    assert bootstrap.intervals(better)["f1"].low < bootstrap.intervals(worse)["f1"].high
    assert bootstrap.differences(better, worse)["f1"].low > 0
    assert bootstrap.differences(better, worse)["average_precision"] == (0, 0, 0)


def test_runs_add_up_and_the_view_shows_the_newest():
    store = Store()
    for experiment, f1 in (("first", 0.1), ("first", Estimate(0.5, 0.4, 0.6)), ("second", 0.9)):
        rows = result_rows({"f1": f1}, experiment=experiment, model="svm", collection="north", construct="threat")
        add_results(SimpleNamespace(store=store, key="same key"), "test", rows)
    with store.connect() as files:
        assert files.sql("SELECT count(DISTINCT run_id) FROM results").fetchall() == [(3,)]
        assert files.sql("SELECT value, low FROM latest_results ORDER BY 1").fetchall() == [(0.5, 0.4), (0.9, None)]
