"""How many labels the Uncertain queue saves over Random, with the default labels standing in for a coder.

    python benchmarks/active_learning.py HOME

The sentences on offer are the random default labels, so they have the real base rate. Uncertain starts from the
search words and then follows the linear model, refitted after every 100 labels, through the queue's own queries.
Each fifth of the documents is the test set in turn, and the curves are averaged.
"""

import argparse
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.metrics import average_precision_score

from frus_threats.labels.construct_rules import BUILT_IN_WORDS
from frus_threats.labels.sealing import document_group
from frus_threats.labels.training import labelled_sentences
from frus_threats.labels.uncertain import BY_SCORE, words_query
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
        labelled, model, curve = np.zeros(len(self.pool), bool), None, []
        sentences = self.pool[["volume", "document", "position", "fingerprint"]]
        with duckdb.connect(config={"threads": 1}) as files:
            for _ in range(UNCERTAIN_LABELS // BATCH):
                if model is None:
                    files.register("unlabelled", sentences.assign(stems=self.pool.stems)[~labelled])
                    query, parameters = words_query(BUILT_IN_WORDS[self.construct])
                else:
                    probability = expit(model.logits(self.matrix))
                    files.register("unlabelled", sentences[~labelled])
                    files.register("scores", sentences.assign(construct=self.construct, probability=probability))
                    query, parameters = BY_SCORE, {"construct": self.construct}
                offered = files.execute(query, {**parameters, "pool": BATCH}).df()
                labelled |= sentences.fingerprint.isin(offered.fingerprint).to_numpy()
                model = self._fit(np.flatnonzero(labelled))
                curve.append(self._quality(model))
        return curve

    def _fit(self, rows: np.ndarray) -> LinearModel:
        return LinearModel.fit(self.matrix[rows], self.pool.value.to_numpy()[rows])

    def _quality(self, model: LinearModel) -> float:
        return average_precision_score(self.test_values, model.logits(self.test_matrix))


if __name__ == "__main__":
    main()
