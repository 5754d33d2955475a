import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from statsmodels.stats.proportion import proportion_confint

from frus_threats.measure.rates import corrected_rate, labels_only_rate
from frus_threats.measure.series import series
from frus_threats.measure.validation_sample import FOLDS, ValidationSample, fit_predictor


def biased_predictions(rng, size):
    values = (rng.random(size) < 0.1).astype(float)
    return values, np.clip(0.15 + 0.55 * values + rng.normal(0, 0.1, size), 0, 1)


def test_the_estimate_and_its_error_are_those_of_prediction_powered_inference():
    values, predictions = biased_predictions(np.random.default_rng(0), 2000)
    errors = values - predictions
    rate = corrected_rate(values, predictions, np.full(2000, 1e-6), 0.2)
    assert rate.estimate == pytest.approx(0.2 + errors.mean())
    assert rate.standard_error == pytest.approx(errors.std() / np.sqrt(2000), rel=0.005)


def test_labels_alone_give_wilsons_interval():
    rate = labels_only_rate(np.arange(400) < 30, np.full(400, 1e-9))
    assert (rate.low, rate.high) == pytest.approx(proportion_confint(30, 400, method="wilson"), abs=2e-4)


def test_intervals_cover_and_are_narrower_than_by_labels_alone(simulate_coverage):
    intervals = simulate_coverage(draws=25, labels=7500, enriched_labels=9000)
    means = intervals.drop(columns="grain").groupby("method").mean()
    assert means.loc["cross-fitted", "classifier's error"] > 0.02
    assert 0.93 <= means.loc["cross-fitted", "covered"] <= 0.97
    assert means.loc["cross-fitted", "width"] < 0.9 * means.loc["labels alone", "width"]


def test_intervals_cover_when_two_strata_are_sampled_at_different_rates():
    rng = np.random.default_rng(0)
    inclusion = np.repeat([0.02, 0.3], [8000, 1000])
    values = (rng.random(9000) < np.repeat([0.08, 0.4], [8000, 1000])).astype(float)
    predictions = np.clip(0.1 + 0.4 * values + rng.normal(0, 0.1, 9000), 0, 1)
    draws = (rng.random(9000) < inclusion for _ in range(1500))
    rates = [corrected_rate(values[at], predictions[at], inclusion[at], predictions.mean()) for at in draws]
    assert 0.93 <= np.mean([rate.low <= values.mean() <= rate.high for rate in rates]) <= 0.97


def test_only_a_census_leaves_no_doubt():
    values = (np.arange(200) < 20).astype(float)
    assert corrected_rate(values, values / 2, np.ones(200), 0.05) == pytest.approx((0.1, 0, 0.1, 0.1))
    flawless_so_far = corrected_rate(values, values, np.full(200, 0.1), 0.1)
    assert flawless_so_far.low < 0.09 < 0.11 < flawless_so_far.high


@given(st.lists(st.tuples(st.booleans(), st.floats(0, 1), st.floats(0.001, 1)), min_size=2), st.floats(0, 1))
def test_an_interval_holds_its_estimate_and_stays_a_share(labels, mean_prediction):
    rate = corrected_rate(*np.array(labels, float).T, mean_prediction)
    assert 0 <= rate.low <= rate.estimate + 1e-12 and rate.estimate - 1e-12 <= rate.high <= 1


def test_a_cross_fitted_prediction_knows_nothing_of_its_own_document():
    """Each document has one word and one value, so a model that had seen it would be flawless."""
    documents = np.repeat(np.arange(200), 10)
    values = np.random.default_rng(0).integers(2, size=200)[documents]
    matrix, folds = sparse.eye(200, format="csr")[documents], documents % FOLDS
    predictions = fit_predictor(matrix, values, folds, np.ones(2000, bool))(matrix, folds)
    assert all(np.ptp(predictions[folds == fold]) < 1e-9 for fold in range(FOLDS))


def year_of(inclusions, labels=200, positives=20, coders=("model",), left_out=0, precision="day", grain="year"):
    """Documents of 1,000 sentences each, a season apart, with all labels in the first."""
    names = {"volume": "v", "document": [f"d{number}" for number in range(len(inclusions))]}
    dates = pd.date_range("1961-01-04", periods=len(inclusions), freq="100D")
    documents = pd.DataFrame({**names, "date": dates, "sentences": 1000, "flagged": 250, "expected": 300.0})
    documents["date_precision"] = precision
    drawn = {
        "volume": "v",
        "document": "d0",
        "inclusion_probability": inclusions[0],
        "value": (np.arange(labels) < positives).astype(int),
        "prediction": 0.2,
        "coder_kind": np.resize(coders, labels),
    }
    framed = pd.DataFrame({**names, "inclusion_probability": inclusions, "left_out": left_out, "predicted": 200.0})
    rows = series(documents, ValidationSample(framed, pd.DataFrame(drawn)))
    return next((row for row in rows if row["grain"] == grain), None)


def test_a_well_sampled_period_is_corrected_and_says_by_whose_labels():
    row = year_of([0.2], coders=("model", "person"))
    assert (row["method"], row["labelled_by"], row["mean_probability"]) == ("corrected", "both", 0.3)
    assert row["low"] < row["estimate"] == pytest.approx(0.1)


def test_a_document_dated_by_its_month_is_in_no_week():
    assert year_of([0.2], precision="month", grain="week") is None
    assert year_of([0.2], precision="month", grain="month")["sentences"] == 1000


def test_a_few_sentences_that_came_after_the_draw_are_shown_and_leave_the_correction():
    row = year_of([0.2], left_out=5)
    assert (row["method"], row["frame_share"]) == ("corrected", 0.995)


@pytest.mark.parametrize(
    ("arguments", "reason", "frame_share"),
    [
        (([0.2], 200, 20, ("model",), 100), "could have been drawn", 0.9),
        (([0.2, np.nan],), "could have been drawn", 0.5),
        (([0.2], 99), "100 random labels", 1),
        (([0.2], 200, 9), "10 positive", 1),
        (([0.2, 0.002],), "too thinly", 1),
    ],
)
def test_any_other_period_is_the_mean_probability_with_no_interval(arguments, reason, frame_share):
    row = year_of(*arguments)
    assert (row["method"], row["estimate"], row["frame_share"]) == ("uncorrected", 0.3, frame_share)
    assert reason in row["reason"] and "low" not in row
