"""The paper's two models, our baselines. Terms are counted once; a fit then only picks rows and columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import LinearSVC

from frus_threats.models.l1_svm import L1SVM, ClassWeights
from frus_threats.models.metrics import Prediction

Stems = Iterable[Sequence[str]]
CLASS_WEIGHTS: dict[str, ClassWeights] = {"balanced": "balanced", "none": None, "as_printed": {0: 0.0, 1: 1.0}}


@dataclass(frozen=True)
class Recipe:
    """A model with its settings. The defaults are our reading of the paper."""

    model: str
    min_count: int = 2
    longest_ngram: int = 1
    # What idf divides by. The paper's formula has a term's occurrences where the usual one has sentences.
    idf: Literal["occurrences", "sentences"] | None = None
    class_weights: Literal["balanced", "none", "as_printed"] = "balanced"
    penalty: Literal["l1", "l2"] = "l1"
    capitalised_stop_words: bool = False


NAIVE_BAYES, SVM, ALWAYS_NO = Recipe("naive_bayes"), Recipe("svm"), Recipe("always_no")
MODELS = (NAIVE_BAYES, SVM, ALWAYS_NO)
NAMES = {"naive_bayes": "Naive Bayes", "svm": "SVM", "always_no": "Always no"}


class TermCounts(NamedTuple):
    terms: np.ndarray
    counts: sparse.csr_matrix


class Fit(NamedTuple):
    """Both models are linear. A score above 0 means yes."""

    vocabulary: np.ndarray
    weights: np.ndarray
    intercept: float
    presence_only: bool

    def scores(self, counts: sparse.csr_matrix) -> np.ndarray:
        known = counts[:, self.vocabulary]
        return (known.sign() if self.presence_only else known) @ self.weights + self.intercept


def predict_last(recipe: Recipe, counts: sparse.csr_matrix, labels: ArrayLike) -> Prediction:
    """Fits on the first rows, which have the labels, and predicts the rest."""
    rows = np.size(labels)
    score = fit(recipe, counts[:rows], np.asarray(labels, bool)).scores(counts[rows:])
    return Prediction(score > 0, score)


def count_terms(sentences: Stems, longest_ngram: int = 1) -> TermCounts:
    """A sentence-by-term matrix, with terms in alphabetical order."""
    sentences = list(sentences)
    if not any(map(len, sentences)):
        return TermCounts(np.empty(0, object), sparse.csr_matrix((len(sentences), 0)))
    vectorizer = CountVectorizer(
        tokenizer=list, token_pattern=None, lowercase=False, ngram_range=(1, longest_ngram), dtype=np.float64
    )
    counts = sparse.csr_matrix(vectorizer.fit_transform(sentences)).sorted_indices()
    return TermCounts(vectorizer.get_feature_names_out(), counts)


def fit(recipe: Recipe, counts: sparse.csr_matrix, labels: np.ndarray) -> Fit:
    """The vocabulary and idf come from these rows alone, whatever other rows gave `counts` its columns."""
    occurrences = np.asarray(counts.sum(axis=0)).ravel()
    vocabulary = np.flatnonzero(occurrences >= recipe.min_count)
    if recipe == ALWAYS_NO or labels.all() or not labels.any() or not len(vocabulary):
        says_yes = recipe != ALWAYS_NO and labels.mean() > 0.5
        return Fit(vocabulary[:0], np.zeros(0), 1.0 if says_yes else -1.0, False)
    features = counts[:, vocabulary]
    idf = np.ones(len(vocabulary))
    if recipe.idf:
        idf = np.log(len(labels) / (occurrences[vocabulary] if recipe.idf == "occurrences" else features.getnnz(0)))
        features.data *= idf[features.indices]
    fitted = estimator(recipe).fit(features, labels.astype(int))
    if recipe.model == "svm":
        return Fit(vocabulary, fitted.coef_[0] * idf, float(fitted.intercept_[0]), False)
    present = np.diff(fitted.feature_log_prob_, axis=0)[0]
    absent = np.diff(np.log1p(-np.exp(fitted.feature_log_prob_)), axis=0)[0]
    # Naive Bayes takes a term with no positive weight for absent.
    return Fit(vocabulary, (present - absent) * (idf > 0), absent.sum() + np.diff(fitted.class_log_prior_)[0], True)


def estimator(recipe: Recipe) -> BernoulliNB | L1SVM | LinearSVC:
    if recipe.model == "naive_bayes":
        return BernoulliNB(alpha=1.0)
    weights = CLASS_WEIGHTS[recipe.class_weights]
    if recipe.penalty == "l1":
        return L1SVM(weights)
    # The paper's formula: an L2 penalty with the plain hinge.
    return LinearSVC(loss="hinge", class_weight=weights, tol=1e-3, max_iter=20_000, random_state=0)
