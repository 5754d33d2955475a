"""The paper's whole grid of experiments, against a plain scikit-learn pipeline that tokenizes and stems in every fit.

usage: python benchmarks/timing/paper.py HOME [--every 10]

Our time includes the bootstraps, and stemming the labelled sentences. The pipeline repeats one fit in so many, and its
time is scaled up. The two sides' predictions in those fits are compared.
"""

import argparse
import re
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from figures import report
from nltk.stem import PorterStemmer
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from frus_threats.corpus.stems import stem_texts
from frus_threats.corpus.word_lists import word_list
from frus_threats.models.baselines import ALWAYS_NO, SVM, Recipe, estimator
from frus_threats.models.paper.experiments import run_experiments
from frus_threats.models.paper.grid import Grid
from frus_threats.models.paper.sample import load_sample
from frus_threats.models.paper.trials import Split, Trials
from frus_threats.settings import Settings
from frus_threats.store import Store

TOLERANCE = 1e-9
STOP_WORDS = word_list("stop_words")
STEMMER = PorterStemmer()
WORD = re.compile(r"[^\W\d_]{2,}")
INITIALS = re.compile(r"(?<![^\W\d_])(?:[^\W\d_]\.){2,}")
FIRST_LETTER = re.compile(r"[^\W\d_]")


def analyse(recipe: Recipe, text: str) -> list[str]:
    stems = []
    for token in INITIALS.sub(lambda initials: initials[0].replace(".", "") + "|", text).split():
        keep = recipe.capitalised_stop_words and (first := FIRST_LETTER.search(token)) and first[0].isupper()
        stems += [STEMMER.stem(word) for word in WORD.findall(token) if keep or word.lower() not in STOP_WORDS]
    return stems


class Weighting(TransformerMixin, BaseEstimator):
    """The paper's minimum count and idf, which scikit-learn's own options do not match."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    def fit(self, counts: sparse.csr_matrix, labels: object = None) -> Weighting:
        occurrences = np.asarray(counts.sum(axis=0)).ravel()
        self.kept_ = np.flatnonzero(occurrences >= self.recipe.min_count)
        divisor = occurrences if self.recipe.idf == "occurrences" else counts.getnnz(axis=0)
        self.idf_ = np.log(counts.shape[0] / divisor[self.kept_]) if self.recipe.idf else np.ones(len(self.kept_))
        return self

    def transform(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        return (counts[:, self.kept_] @ sparse.diags(self.idf_)).tocsr().sorted_indices()


class RecordedTrials(Trials):
    """Remembers each fit, with the splits that it scored."""

    def __init__(self, labels: pd.DataFrame) -> None:
        super().__init__(labels)
        self.asked: dict[tuple[Recipe, bytes], dict[bytes, Split]] = defaultdict(dict)

    def scores(self, recipe: Recipe, split: Split) -> np.ndarray:
        if recipe != ALWAYS_NO:
            self.asked[recipe, split.train.tobytes()][split.test.tobytes()] = split
        return super().scores(recipe, split)


def plain_scores(labels: pd.DataFrame, recipe: Recipe, splits: list[Split]) -> list[np.ndarray]:
    """The splits have the same training rows."""
    texts, truth, train = labels["text"].to_numpy(object), labels["value"].to_numpy(int), splits[0].train
    terms = CountVectorizer(
        tokenizer=partial(analyse, recipe), token_pattern=None, lowercase=False, ngram_range=(1, recipe.longest_ngram)
    )
    pipeline = make_pipeline(terms, Weighting(recipe), estimator(recipe)).fit(texts[train], truth[train])
    if recipe.model == "svm":
        return [pipeline.decision_function(texts[split.test]) for split in splits]
    return [np.diff(pipeline.predict_log_proba(texts[split.test]))[:, 0] for split in splits]


def compare_solvers(trials: Trials, folds: list[Split]) -> None:
    def answers(solver: BaseEstimator) -> tuple[np.ndarray, float]:
        start, found = time.process_time(), []
        for train, test in folds:
            fitted = solver.fit((weighting := Weighting(SVM)).fit_transform(counts[train]), trials.truth[train])
            found.append(fitted.decision_function(weighting.transform(counts[test])) > 0)
        return np.concatenate(found), time.process_time() - start

    counts = trials.term_counts(SVM).counts
    liblinear = partial(LinearSVC, penalty="l1", class_weight="balanced", tol=1e-3, max_iter=20_000)
    solvers = estimator(SVM), liblinear(random_state=0), liblinear(random_state=1)
    (our_answers, ours), (plain, theirs), (reseeded, _) = map(answers, solvers)
    speed = {"fits": len(folds), "ours": ours, "baseline": theirs, "times_as_fast": theirs / ours}
    compared = partial(report, predictions_compared=len(plain))
    compared("`LinearSVC` alone", **speed, predictions_that_differ=np.sum(our_answers != plain))
    compared("`LinearSVC` against itself with another seed", predictions_that_differ=np.sum(reseeded != plain))


def main(home: Path, every: int) -> None:
    sample = load_sample(Store(Settings.load(home)), None, "threat")
    start = time.process_time()
    trials = RecordedTrials(sample.labels.assign(stems=stem_texts(sample.labels["text"].tolist()).to_pylist()))
    run_experiments(Grid(sample, trials))
    ours = time.process_time() - start
    fits = [(recipe, list(splits.values())) for (recipe, _), splits in trials.asked.items()]
    start = time.process_time()
    plain = [plain_scores(sample.labels, *fit) for fit in fits[::every]]
    theirs = (time.process_time() - start) * len(fits) / len(plain)
    their_scores = np.concatenate([each for scores in plain for each in scores])
    our_scores = np.concatenate([trials.scores(recipe, split) for recipe, splits in fits[::every] for split in splits])
    differing = np.sum((their_scores > TOLERANCE) != (our_scores > TOLERANCE))
    label = "A scikit-learn pipeline that stems in every fit"
    report(label, fits=len(fits), ours=ours, baseline=theirs, times_as_fast=theirs / ours)
    report("The same", predictions_compared=len(our_scores), predictions_that_differ=differing)
    compare_solvers(trials, trials.plain_folds(sample.rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--every", type=int, default=10)
    main(**vars(parser.parse_args()))
