"""Whether a challenger may replace the classifier in use."""

from typing import Any

import numpy as np
import pandas as pd

from frus_threats.models.classifier import Classifier, Encode, untrained
from frus_threats.models.examples import MIN_TO_TEST, can_test, document_ids
from frus_threats.models.linear import features
from frus_threats.models.metrics import Bootstrap, Prediction, evaluate

MARGIN = -0.02
ABOVE_CHANCE = 0.01


def judge(
    challenger: Classifier, incumbent: Classifier | None, held_out: pd.DataFrame, encode: Encode, lenient: bool = False
) -> dict[str, Any]:
    """The decision and its figures, as columns of `models`. If lenient, the difference decides, and not its bound."""
    trained = np.concatenate([classifier.trained for classifier in (challenger, incumbent) if classifier])
    test = untrained(held_out, trained)
    counts = {"test_labels": len(test), "test_positives": int(test.value.sum())}
    if not can_test(test):
        reason = f"Too few held-out random labels to test: it takes {MIN_TO_TEST} of each value."
        return {**counts, "decision": "unvalidated", "reason": reason}

    texts, matrix = test.text.to_numpy(object), features(test.text.tolist())

    def predict(classifier: Classifier) -> Prediction:
        probabilities = classifier.probabilities(texts, matrix, encode)
        return Prediction(probabilities >= classifier.threshold, probabilities)

    bootstrap, prediction = Bootstrap(test.value, document_ids(test)), predict(challenger)
    figures = {**counts, "average_precision": evaluate(test.value, prediction)["average_precision"]}
    guessing = Prediction(np.zeros(len(test), bool), np.zeros(len(test)))
    # Where the held-out labels are corrupted too, every model does equally badly, and "no worse" would mean nothing.
    if bootstrap.differences(prediction, guessing)["average_precision"].low <= ABOVE_CHANCE:
        decision = "refused" if incumbent else "unvalidated"
        return {**figures, "decision": decision, "reason": "Not shown to be better than chance."}
    if incumbent is None:
        return {**figures, "decision": "accepted", "reason": "The first model of this construct."}
    value, low, high = bootstrap.differences(prediction, predict(incumbent))["average_precision"]
    accepted = (value if lenient else low) > MARGIN
    above = f"{'' if accepted else 'not '}above {MARGIN}"
    reason = (
        f"A new encoder: the difference in average precision is {value:+.3f}, which is {above}."
        if lenient
        else f"{'Shown' if accepted else 'Not shown'} to be no worse: the difference in average precision "
        f"is {value:+.3f}, and its lower bound {low:+.3f} is {above}."
    )
    return {
        **figures,
        "difference": value,
        "difference_low": low,
        "difference_high": high,
        "decision": "accepted" if accepted else "refused",
        "reason": reason,
    }
