"""The shipped classifiers. They learn from no random label, so that all of those can calibrate them."""

import numpy as np
from scipy.sparse import csr_matrix, vstack

from frus_threats.models.calibration import fit_calibration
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
    logits = linear.logits(features(examples.held_out.text.tolist()))
    slope, shift = fit_calibration(logits[:, None], examples.held_out.value)
    return LinearModel(linear.columns, (slope * linear.weights).astype(np.float32), slope * linear.intercept + shift)
