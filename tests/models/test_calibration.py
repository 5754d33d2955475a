import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import f1_score

from frus_threats.models.calibration import best_threshold, calibrated, calibration_error, fit_calibration
from frus_threats.models.linear import features


@pytest.fixture
def sample():
    random = np.random.default_rng(0)
    logits = random.normal(-4, 2.5, 20_000)
    return logits, random.random(len(logits)) < expit(logits)


def test_calibration_undoes_enrichment_and_overconfidence(sample):
    logits, values = sample
    stated = 2 * logits[:, None] + 5
    assert calibration_error(expit(stated[:, 0]), values) > 0.1
    assert calibrated(stated, fit_calibration(stated, values)) == pytest.approx(expit(logits), abs=0.03)


def test_without_labels_nothing_is_calibrated():
    assert fit_calibration(np.zeros((0, 2)), []) == pytest.approx([1, 0, 0])
    assert best_threshold(np.zeros(0)) == 0.5


def test_the_threshold_is_as_good_as_the_best_in_hindsight(sample):
    logits, values = sample
    best = max(f1_score(values, expit(logits) >= threshold) for threshold in np.arange(0.2, 0.6, 0.05))
    assert f1_score(values, expit(logits) >= best_threshold(expit(logits))) > best - 0.005


def test_calibration_error_by_hand():
    assert calibration_error([0.05, 0.05, 0.95, 1.0], [0, 1, 1, 1]) == pytest.approx((0.9 + 0.05) / 4)


@given(st.lists(st.text("ab cé.7", max_size=20), max_size=6))
def test_a_sentences_features_do_not_depend_on_its_neighbours(texts):
    together = features(texts)
    assert [list(row.indices) for row in together] == [list(features([text]).indices) for text in texts]
