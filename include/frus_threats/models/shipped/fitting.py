"""The shipped classifiers. They learn from no random label, so that all of those can calibrate them."""

import numpy as np
from scipy.sparse import csr_matrix, vstack
from scipy.special import expit

from frus_threats.models.calibration import best_threshold, fit_calibration
from frus_threats.models.classifier import Classifier, Encode, SecondStage
from frus_threats.models.encoder.cache import text_keys
from frus_threats.models.examples import Examples
from frus_threats.models.linear import LinearModel, features

# The share of random sentences that each construct passes on to the encoder. See benchmarks/cascade.py.
PASSED = {"threat": 0.25, "danger": 0.15, "issued": 0.1}
# Enriched labels have few plain sentences. Unlabelled ones stand in as weak negatives, which nearly all of them are.
UNLABELLED_WEIGHT = 0.3
MIN_SENTENCES_OF_A_FEATURE = 5


def linear_stage(examples: Examples, unlabelled: csr_matrix) -> LinearModel:
    """Its logits are calibrated. `unlabelled` is the `features` of a sample of the corpus."""
    matrix = vstack([features(examples.training.text.tolist()), unlabelled], format="csr")
    matrix.data *= (matrix.getnnz(axis=0) >= MIN_SENTENCES_OF_A_FEATURE)[matrix.indices]
    matrix.eliminate_zeros()
    labelled = np.arange(matrix.shape[0]) < len(examples.training)
    values = np.append(examples.training.value, np.zeros(unlabelled.shape[0]))
    linear = LinearModel.fit(matrix, values, np.where(labelled, 1, UNLABELLED_WEIGHT))
    slope, shift = fit_calibration(_held_out_logits(linear, examples)[:, None], examples.held_out.value)
    return LinearModel(linear.columns, (slope * linear.weights).astype(np.float32), slope * linear.intercept + shift)


def linear_threshold(linear: LinearModel, examples: Examples) -> float:
    return best_threshold(expit(_held_out_logits(linear, examples)))


def cascade(
    linear: LinearModel,
    examples: Examples,
    encode: Encode,
    encoder_id: str,
    head: np.ndarray,
    passed: float,
    seen: np.ndarray,
) -> Classifier:
    """`seen` are the keys of the fingerprints that the encoder was trained on."""
    cut = float(np.quantile(_held_out_logits(linear, examples), 1 - passed))
    second = SecondStage(encoder_id, cut, head, np.zeros(0))
    trained = np.union1d(text_keys(examples.training.fingerprint), seen)
    return Classifier.calibrate(linear, second, trained, examples.held_out, encode)


def _held_out_logits(linear: LinearModel, examples: Examples) -> np.ndarray:
    return linear.logits(features(examples.held_out.text.tolist()))
