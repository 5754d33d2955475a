import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import LinearSVC

from frus_threats.models.baselines import ALWAYS_NO, NAIVE_BAYES, SVM, Recipe, count_terms, estimator, fit


def test_both_models_score_as_scikit_learns_own_pipeline(invented_labels, fit_predict):
    train, test = invented_labels[:60], invented_labels[60:]
    vectorizer = CountVectorizer(analyzer=list)
    counts = vectorizer.fit_transform(train["stems"])
    kept = np.flatnonzero(counts.sum(axis=0).A1 >= 2)
    assert len(kept) < counts.shape[1]
    seen, unseen = counts[:, kept].sorted_indices(), vectorizer.transform(test["stems"])[:, kept]
    bayes = BernoulliNB(alpha=1).fit(seen, train["value"])
    svm = LinearSVC(penalty="l1", class_weight="balanced", tol=1e-9, max_iter=100_000).fit(seen, train["value"])
    expected = {NAIVE_BAYES: np.diff(bayes.predict_log_proba(unseen))[:, 0], SVM: svm.decision_function(unseen)}
    for recipe, scores in expected.items():
        found = fit_predict(recipe, train["stems"], train["value"], test["stems"]).score
        assert found == (pytest.approx(scores, abs=0.01) if recipe == SVM else pytest.approx(scores))


@pytest.mark.parametrize("recipe", [NAIVE_BAYES, Recipe("svm", idf="occurrences"), Recipe("svm", longest_ngram=3)])
def test_other_test_sentences_change_neither_vocabulary_nor_idf(invented_labels, recipe, fit_predict):
    train, test = invented_labels[:80], invented_labels[80:]
    alone = fit_predict(recipe, train["stems"], train["value"], test["stems"][:5])
    among_others = fit_predict(recipe, train["stems"], train["value"], test["stems"])
    assert np.array_equal(alone.score, among_others.score[:5])


@pytest.mark.parametrize(("idf", "divisors"), [("occurrences", [4, 2]), ("sentences", [2, 2])])
def test_idf_divides_by_occurrences_as_printed_or_by_sentences(idf, divisors):
    counts = count_terms([["peril"] * 3, ["peril"], ["tea"], ["tea"], [], []]).counts
    labels, recipe = np.array([1, 1, 0, 0, 0, 0], bool), Recipe("svm", idf=idf, penalty="l2")
    by_formula = counts.toarray() * np.log(6 / np.array(divisors))
    expected = estimator(recipe).fit(by_formula, labels).decision_function(by_formula)
    assert fit(recipe, counts, labels).scores(counts) == pytest.approx(expected, abs=1e-3)


def test_ngrams_add_to_the_stems_and_stay_inside_a_sentence():
    terms, counts = count_terms([["a", "b", "c"], ["a"]], longest_ngram=3)
    assert terms.tolist() == ["a", "a b", "a b c", "b", "b c", "c"]
    assert counts.toarray().tolist() == [[1] * 6, [1, 0, 0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("recipe", "train", "labels", "expected"),
    [
        (SVM, [["tea"], ["tea"]], [0, 0], False),
        (NAIVE_BAYES, [["tea"], ["tea"]], [1, 1], True),
        (SVM, [["a"], ["b"], ["c"]], [1, 0, 0], False),
        (ALWAYS_NO, [["tea"], ["tea"]], [1, 1], False),
        (Recipe("svm", class_weights="as_printed"), [["peril"], ["risk"], ["tea"]] * 2, [1, 1, 0] * 2, True),
    ],
)
def test_with_nothing_to_learn_the_answer_is_constant(recipe, train, labels, expected, fit_predict):
    assert fit_predict(recipe, train, labels, [["tea"], []]).predicted.tolist() == [expected] * 2
