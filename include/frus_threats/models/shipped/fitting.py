"""The shipped classifiers. They learn from no random label, so that all of those can calibrate them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from frus_threats.models.calibration import fit_calibration
from frus_threats.models.classifier import Classifier, Encode, SecondStage, cut_to_pass
from frus_threats.models.encoder.cache import text_keys
from frus_threats.models.examples import Examples
from frus_threats.models.linear import LinearModel, features

# The share of random sentences that each construct passes on to the encoder. See benchmarks/cascade.py.
PASSED = {"threat": 0.25, "danger": 0.15, "issued": 0.1}
# Enriched labels have few plain sentences. Unlabelled ones stand in as weak negatives, which nearly all of them are.
UNLABELLED_WEIGHT = 0.3
MIN_SENTENCES_OF_A_FEATURE = 5


class TunedEncoder(NamedTuple):
    id: str
    # In the order of its logits.
    constructs: list[str]
    trained: np.ndarray


def linear_stage(examples: Examples, sample: Sequence[str]) -> LinearModel:
    """Its logits are calibrated. `sample` has sentences of the corpus, taken with no regard to any score."""
    unlabelled = features(sorted(set(sample).difference(examples.training.text.tolist())))
    matrix = vstack([features(examples.training.text.tolist()), unlabelled], format="csr")
    matrix.data *= (matrix.getnnz(axis=0) >= MIN_SENTENCES_OF_A_FEATURE)[matrix.indices]
    matrix.eliminate_zeros()
    labelled = np.arange(matrix.shape[0]) < len(examples.training)
    values = np.append(examples.training.value, np.zeros(unlabelled.shape[0]))
    linear = LinearModel.fit(matrix, values, np.where(labelled, 1, UNLABELLED_WEIGHT))
    logits = linear.logits(features(examples.held_out.text.tolist()))
    slope, shift = fit_calibration(logits[:, None], examples.held_out.value)
    return LinearModel(linear.columns, (slope * linear.weights).astype(np.float32), slope * linear.intercept + shift)


def cascade(examples: Examples, sample: Sequence[str], encoder: TunedEncoder, encode: Encode) -> Classifier:
    linear = linear_stage(examples, sample)
    cut = cut_to_pass(PASSED[examples.construct], linear.logits(features(examples.held_out.text.tolist())))
    # The encoder's own logit for the construct, with no weight on its other outputs.
    [outputs] = encode(encoder.id, sample[:1])
    head = np.eye(len(outputs) + 1)[encoder.constructs.index(examples.construct)]
    trained = np.union1d(text_keys(examples.training.fingerprint), encoder.trained)
    return Classifier.calibrate(linear, SecondStage(encoder.id, cut, head), trained, examples.held_out, encode)


def linear_alone(examples: Examples, sample: Sequence[str], encode: Encode) -> Classifier:
    trained = np.unique(text_keys(examples.training.fingerprint))
    return Classifier.calibrate(linear_stage(examples, sample), None, trained, examples.held_out, encode)
