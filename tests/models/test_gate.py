"""The gate on few held-out positives, as a user's own construct has."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from frus_threats.models.gate import judge

VALUES = (np.arange(400) < 24).astype(int)
NAMES = [f"{number:016x}" for number in range(len(VALUES))]
HELD_OUT = pd.DataFrame({"volume": "v", "document": NAMES, "fingerprint": NAMES, "text": NAMES, "value": VALUES})


def classifier(skill, seed):
    scores = skill * VALUES + np.random.default_rng(seed).normal(size=len(VALUES))
    return SimpleNamespace(trained=np.zeros(0, np.uint64), threshold=1.5, probabilities=lambda *_: scores)


@pytest.mark.parametrize(
    ("skill", "lenient", "decision"), [(2.2, False, "refused"), (2.2, True, "accepted"), (1.5, True, "refused")]
)
def test_a_lenient_gate_takes_what_seems_better_but_not_what_seems_worse(skill, lenient, decision):
    verdict = judge(classifier(skill, 1), classifier(2, 2), HELD_OUT, None, lenient)
    assert verdict["difference_low"] < -0.02
    assert verdict["decision"] == decision
