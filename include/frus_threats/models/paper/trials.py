"""Splitting labelled sentences, and fitting a recipe on one side of a split to score the other."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.model_selection import GroupKFold, StratifiedKFold

from frus_threats.corpus.stems import stem_texts
from frus_threats.models.baselines import Fit, Recipe, TermCounts, count_terms, fit
from frus_threats.models.metrics import Bootstrap, Prediction
from frus_threats.models.paper.sample import FOLDS
from frus_threats.parallel import map_in_processes


class Split(NamedTuple):
    """Row numbers of the labels."""

    train: np.ndarray
    test: np.ndarray


class Trials:
    """Counts terms once and fits once, however many experiments ask."""

    def __init__(self, labels: pd.DataFrame, workers: int = 1) -> None:
        self.labels, self.workers = labels, workers
        self.truth = labels["value"].to_numpy(bool)
        self.documents = pd.factorize(labels["source"])[0]
        self._counts: dict[tuple[int, bool], TermCounts] = {}
        self._fits: dict[tuple[Recipe, bytes], Fit] = {}

    def plain_folds(self, rows: np.ndarray) -> list[Split]:
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(rows, self.truth[rows])
        return [Split(rows[train], rows[test]) for train, test in folds]

    def grouped_folds(self, rows: np.ndarray, folds: int = FOLDS) -> list[Split]:
        """No document is on both sides."""
        splits = GroupKFold(folds, shuffle=True, random_state=0).split(rows, groups=self.documents[rows])
        return [Split(rows[train], rows[test]) for train, test in splits]

    def bootstrap(self, rows: np.ndarray) -> Bootstrap:
        return Bootstrap(self.truth[rows], self.documents[rows])

    def term_counts(self, recipe: Recipe) -> TermCounts:
        key = (recipe.longest_ngram, recipe.capitalised_stop_words)
        if key not in self._counts:
            stems = self._with_capitalised_stop_words if recipe.capitalised_stop_words else self.labels["stems"]
            self._counts[key] = count_terms(stems, recipe.longest_ngram)
        return self._counts[key]

    def fit(self, recipe: Recipe, train: np.ndarray) -> Fit:
        key = (recipe, train.tobytes())
        if key not in self._fits:
            self._fits[key] = fit(recipe, self.term_counts(recipe).counts[train], self.truth[train])
        return self._fits[key]

    def fit_side_by_side(self, wanted: Sequence[tuple[Recipe, np.ndarray]]) -> None:
        """Spreads some fits over the cores, ahead of their use."""
        for recipe, _ in wanted:
            self.term_counts(recipe)
        fits = map_in_processes(lambda each: self.fit(*each), wanted, self.workers)
        self._fits.update(zip([(recipe, train.tobytes()) for recipe, train in wanted], fits, strict=True))

    def scores(self, recipe: Recipe, split: Split) -> np.ndarray:
        return self.fit(recipe, split.train).scores(self.term_counts(recipe).counts[split.test])

    def predict(self, recipe: Recipe, *splits: Split) -> Prediction:
        """For the test rows of all the splits, in ascending order of row."""
        return pool(splits, [self.scores(recipe, split) for split in splits])

    @cached_property
    def _with_capitalised_stop_words(self) -> list[list[str]]:
        """What is left if stop words are looked up before the case is lowered, as Table 2's `the` suggests."""
        tokens = pc.utf8_split_whitespace(pa.array(self.labels["text"].tolist()))
        words = tokens.flatten()
        capitalised = pc.match_substring_regex(words, r"^\PL*\p{Lu}")
        stems = pc.if_else(capitalised, stem_texts(words, keep_stop_words=True), stem_texts(words))
        starts = np.asarray(stems.offsets)[np.asarray(tokens.offsets)]
        return pa.ListArray.from_arrays(pa.array(starts), stems.flatten()).to_pylist()


def tested_rows(splits: Sequence[Split]) -> np.ndarray:
    return np.sort(np.concatenate([split.test for split in splits]))


def pool(splits: Sequence[Split], scores: list[np.ndarray]) -> Prediction:
    order = np.argsort(np.concatenate([split.test for split in splits]))
    # Rounding keeps sums that differ only in their last bits tied, on every machine.
    score = np.concatenate(scores)[order].round(9)
    return Prediction(score > 0, score)
