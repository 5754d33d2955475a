"""Whether a challenger may replace the classifier in use."""

from typing import Any

import numpy as np
import pandas as pd

from frus_threats.models.classifier import Classifier, Encode
from frus_threats.models.encoder.kept import text_keys
from frus_threats.models.examples import MIN_TO_TEST, can_test, document_ids
from frus_threats.models.linear import features
from frus_threats.models.metrics import Bootstrap, Prediction, evaluate

MARGIN = -0.02


def judge(
    challenger: Classifier, incumbent: Classifier | None, held_out: pd.DataFrame, encode: Encode
) -> dict[str, Any]:
    """The decision and its figures, as columns of `models`."""
    trained = np.concatenate([classifier.trained for classifier in (challenger, incumbent) if classifier])
    test = held_out[~np.isin(text_keys(held_out.fingerprint), trained)]
    counts = {"test_labels": len(test), "test_positives": int(test.value.sum())}
    if not can_test(test):
        reason = f"Too few held-out random labels to test: it takes {MIN_TO_TEST} of each value."
        return {**counts, "decision": "unvalidated", "reason": reason}

    texts, matrix = test.text.to_numpy(object), features(test.text.tolist())

    def predict(classifier: Classifier) -> Prediction:
        probabilities = classifier.probabilities(texts, matrix, encode)
        return Prediction(probabilities >= classifier.threshold, probabilities)

    prediction = predict(challenger)
    figures = {**counts, "average_precision": evaluate(test.value, prediction)["average_precision"]}
    if incumbent is None:
        return {**figures, "decision": "accepted", "reason": "The first model of this construct."}
    difference = Bootstrap(test.value, document_ids(test)).differences(prediction, predict(incumbent))
    value, low, high = difference["average_precision"]
    accepted = low > MARGIN
    return {
        **figures,
        "difference": value,
        "difference_low": low,
        "difference_high": high,
        "decision": "accepted" if accepted else "refused",
        "reason": f"{'Shown' if accepted else 'Not shown'} to be no worse: the difference in average precision "
        f"is {value:+.3f}, and its lower bound {low:+.3f} is {'' if accepted else 'not '}above {MARGIN}.",
    }
