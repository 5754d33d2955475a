"""The paper's whole grid of experiments, against a plain scikit-learn pipeline that tokenizes and stems in every fit.

usage: python benchmarks/paper.py        (on the labels in FRUS_HOME, after `frus-threats run --quick`)

Both sides run the same experiments, splits and bootstraps, and neither repeats a fit. The time of ours includes
stemming the labelled sentences, though in use they are stemmed already. Fails if any metric differs.
"""

import re
import sys
import time
from functools import partial

import numpy as np
import pandas as pd
from nltk.stem import PorterStemmer
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import Pipeline, make_pipeline

from frus_threats.corpus.stems import stem_texts
from frus_threats.corpus.word_lists import word_list
from frus_threats.models.baselines import ALWAYS_NO, Recipe, estimator
from frus_threats.models.paper.experiments import run_experiments
from frus_threats.models.paper.grid import Grid
from frus_threats.models.paper.sample import Sample, load_sample
from frus_threats.models.paper.trials import Split, Trials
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


class PlainTrials(Trials):
    def __init__(self, labels: pd.DataFrame) -> None:
        super().__init__(labels)
        self.texts = labels["text"].to_numpy(object)
        self.pipelines: dict[tuple[Recipe, bytes], Pipeline] = {}
        self.scored: dict[tuple[Recipe, bytes, bytes], np.ndarray] = {}

    def scores(self, recipe: Recipe, split: Split) -> np.ndarray:
        if recipe == ALWAYS_NO:
            return np.full(len(split.test), -1.0)
        fitted, scored = (recipe, split.train.tobytes()), (recipe, split.train.tobytes(), split.test.tobytes())
        if fitted not in self.pipelines:
            terms = CountVectorizer(
                tokenizer=partial(analyse, recipe),
                token_pattern=None,
                lowercase=False,
                ngram_range=(1, recipe.longest_ngram),
            )
            steps = terms, Weighting(recipe), estimator(recipe)
            self.pipelines[fitted] = make_pipeline(*steps).fit(self.texts[split.train], self.truth[split.train] * 1)
        if scored not in self.scored:
            pipeline, texts = self.pipelines[fitted], self.texts[split.test]
            is_svm = recipe.model == "svm"
            self.scored[scored] = (
                pipeline.decision_function(texts) if is_svm else np.diff(pipeline.predict_log_proba(texts))[:, 0]
            )
        return self.scored[scored]


def numbers(sample: Sample, trials: Trials) -> np.ndarray:
    grid = Grid(sample, trials)
    run_experiments(grid)
    return pd.DataFrame(grid.results + grid.differences)[["value", "low", "high"]].to_numpy()


def main() -> None:
    sample = load_sample(Store(), None, "threat")
    start = time.process_time()
    ours = numbers(sample, Trials(sample.labels.assign(stems=stem_texts(sample.labels["text"].tolist()).to_pylist())))
    our_seconds = time.process_time() - start
    print(f"ours\t{our_seconds:.1f} CPU s\t{len(sample.rows):,} labels of {sample.collection}", flush=True)
    trials = PlainTrials(sample.labels)
    start = time.process_time()
    plain = numbers(sample, trials)
    plain_seconds = time.process_time() - start
    print(f"plain\t{plain_seconds:.1f} CPU s\t{len(trials.pipelines)} fits")
    largest = np.nanmax(np.abs(ours - plain))
    print(f"ours takes {our_seconds / plain_seconds:.1%} of the time")
    print(f"the largest difference in {len(ours):,} metrics and their intervals is {largest:.1e}")
    if largest > TOLERANCE:
        sys.exit("The metrics differ.")


if __name__ == "__main__":
    main()
