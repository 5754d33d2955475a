"""Moving a shipped classifier towards the user's labels. It needs neither PyTorch nor the text that it learnt from."""

from dataclasses import replace

import numpy as np

from frus_threats.models.calibration import ridge_shift
from frus_threats.models.classifier import HEAD_PENALTY, Classifier, Encode
from frus_threats.models.encoder.cache import text_keys
from frus_threats.models.examples import Examples
from frus_threats.models.linear import LinearModel, features

# About the regularisation of the shipped linear model itself.
LINEAR_PENALTY = 30


def refit(shipped: Classifier, examples: Examples, encode: Encode) -> Classifier:
    """The default random labels, which it has not learnt from either, keep it true to the sentences at large."""
    labels = examples.training[examples.training.own | (examples.training["sample"] == "random")]
    texts, values = labels.text.to_numpy(object), labels.value.to_numpy(float)
    matrix = features(texts.tolist())
    logits = shipped.linear.logits(matrix)

    met = np.unique(matrix.indices)
    columns = np.union1d(shipped.linear.columns, met)
    weights = np.zeros(len(columns), np.float32)
    weights[np.searchsorted(columns, shipped.linear.columns)] = shipped.linear.weights
    weights[np.searchsorted(columns, met)] += ridge_shift(matrix[:, met], logits, values, LINEAR_PENALTY)
    linear = LinearModel(columns, weights, shipped.linear.intercept)

    second = shipped.second
    if second and (passed := linear.logits(matrix) >= second.cut).any():
        outputs = encode(second.encoder_id, texts[passed].tolist()).astype(float)
        both = second.logits(texts[passed], logits[passed], lambda *_: outputs)
        stated = both @ second.calibration[:-1] + second.calibration[-1]
        shift = ridge_shift(np.column_stack([outputs, np.ones(len(outputs))]), stated, values[passed], HEAD_PENALTY)
        second = replace(second, head=second.calibration[0] * second.head + shift)

    trained = np.union1d(shipped.trained, text_keys(labels.fingerprint))
    return Classifier.calibrate(linear, second, trained, examples.held_out, encode)
