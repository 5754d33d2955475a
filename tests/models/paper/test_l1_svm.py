import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

from frus_threats.models.l1_svm import L1SVM


def cost(model, counts, labels, class_weight):
    shortfall = np.maximum(0, 1 - np.where(labels, 1, -1) * model.decision_function(counts))
    penalty = np.abs(model.coef_).sum() + np.abs(model.intercept_).sum()
    return penalty + compute_sample_weight(class_weight, labels) @ shortfall**2


@pytest.mark.parametrize("seed", range(40))
def test_it_reaches_the_optimum_of_liblinear(seed, caplog):
    random = np.random.default_rng(seed)
    sentences, terms = random.choice([2, 5, 40, 300]), random.choice([1, 6, 120])
    counts = random.poisson(random.choice([0.3, 3]) / np.arange(1, terms + 1) ** 0.7, (sentences, terms))
    labels = (counts @ random.normal(size=terms) + random.normal(size=sentences) > 1).astype(int)
    labels[:2] = 0, 1
    # As with idf weights, which may be negative. A term that always comes with another is common in real text.
    counts = sparse.csr_matrix(np.hstack([counts, counts[:, :1]]) * random.choice([1.0, 7.0, -0.5], terms + 1))
    weights = ["balanced", None, {0: 0.0, 1: 1.0}][seed % 3]
    theirs = LinearSVC(penalty="l1", class_weight=weights, tol=1e-7, max_iter=200_000, random_state=0)
    theirs, ours = theirs.fit(counts, labels), L1SVM(weights).fit(counts, labels)
    assert cost(ours, counts, labels, weights) == pytest.approx(cost(theirs, counts, labels, weights), rel=1e-3)
    assert not caplog.records
