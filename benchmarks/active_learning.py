"""How many labels the Uncertain queue saves over Random, with the default labels standing in for a coder.

    python benchmarks/active_learning.py HOME

The sentences on offer are the random default labels, so they have the real base rate. Uncertain starts from the
search words and then follows the linear model, refitted after every 100 labels, as the queue does.
Each fifth of the documents is the test set in turn, and the curves are averaged.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.metrics import average_precision_score

from frus_threats.corpus.stems import stem_texts
from frus_threats.labels.construct_rules import BUILT_IN_WORDS
from frus_threats.labels.sealing import document_group
from frus_threats.labels.training import labelled_sentences
from frus_threats.models.linear import LinearModel, features
from frus_threats.settings import Settings
from frus_threats.store import Store

BATCH = 100
BUDGETS = (500, 1000, 2000, 4000)
UNCERTAIN_LABELS = 2000
RANDOM_ORDERS = 4
FOLDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    store = Store(Settings.load(parser.parse_args().home))
    print("construct  Random's labels  average precision  Uncertain's labels  saved")
    for construct in BUILT_IN_WORDS:
        labels = labelled_sentences(store, construct).query("sample == 'random'")
        labels = labels.drop_duplicates("fingerprint", ignore_index=True)
        matrix = features(labels.text.tolist())
        folds = np.array(list(map(document_group, labels.volume, labels.document, strict=True))) % FOLDS
        trials = [Trial(construct, labels, matrix, folds == fold) for fold in range(FOLDS)]
        uncertain = np.mean([trial.uncertain() for trial in trials], axis=0)
        random = np.mean([trial.random(seed) for trial in trials for seed in range(RANDOM_ORDERS)], axis=0)
        for budget, target in zip(BUDGETS, random, strict=True):
            needed = (np.argmax(uncertain >= target) + 1) * BATCH
            outcome = f"{needed:18}  {1 - needed / budget:5.0%}" if uncertain.max() >= target else "not reached"
            print(f"{construct:9}  {budget:15}  {target:17.3f}  {outcome}")


class Trial:
    def __init__(self, construct: str, labels: pd.DataFrame, matrix: csr_matrix, tested: np.ndarray) -> None:
        self.construct = construct
        self.pool, self.matrix = labels[~tested].reset_index(drop=True), matrix[~tested]
        self.test_values, self.test_matrix = labels.value[tested], matrix[tested]

    def random(self, seed: int) -> list[float]:
        order = np.random.default_rng(seed).permutation(len(self.pool))
        return [self._quality(self._fit(order[:budget])) for budget in BUDGETS]

    def uncertain(self) -> list[float]:
        labelled, curve = np.zeros(len(self.pool), bool), []
        words = [set(stems) for stems in stem_texts(BUILT_IN_WORDS[self.construct]).to_pylist()]
        # Before there is a model, the sentences with a search word come first.
        distance = np.array([not any(word <= set(stems) for word in words) for stems in self.pool.stems])
        for _ in range(UNCERTAIN_LABELS // BATCH):
            order = np.lexsort((self.pool.fingerprint.to_numpy(), distance))
            labelled[order[~labelled[order]][:BATCH]] = True
            model = self._fit(np.flatnonzero(labelled))
            distance = abs(expit(model.logits(self.matrix)) - 0.5)
            curve.append(self._quality(model))
        return curve

    def _fit(self, rows: np.ndarray) -> LinearModel:
        return LinearModel.fit(self.matrix[rows], self.pool.value.to_numpy()[rows])

    def _quality(self, model: LinearModel) -> float:
        return average_precision_score(self.test_values, model.logits(self.test_matrix))


if __name__ == "__main__":
    main()
