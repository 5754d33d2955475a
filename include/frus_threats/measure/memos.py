"""The paper's proposal: classify whole memos, with and without principal components. Against pooled sentences."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import logit
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from frus_threats.labels.defaults import with_danger
from frus_threats.labels.sealing import sealed_rows
from frus_threats.labels.training import labelled_sentences
from frus_threats.measure.memo_scores import DOCUMENT, cross_fitted_scores
from frus_threats.models.metrics import Bootstrap, Prediction, add_results, best_f1_threshold, result_rows
from frus_threats.parallel import map_in_processes
from frus_threats.steps import Outcome, Wait, Work
from frus_threats.store.datasets import CORPUS, DOCUMENT_SCORES, LABELS
from frus_threats.store.keys import rows_digest

# The rows to train on, and those to test on.
Split = tuple[np.ndarray, np.ndarray]
FOLDS = 5
COMPONENTS = 100
# Of each answer, so that every fold within a fold has both.
MIN_MEMOS = 15
# The sentence construct whose scores are pooled for each of a memo's codes.
POOLED_FROM = {"threat": "threat", "danger": "danger", "issued": "issued", "central": "threat"}
MEMOS = """
    SELECT volume, document, count(*) AS sentences, flatten(list(stems ORDER BY position)) AS stems
    FROM sentences SEMI JOIN codes USING (volume, document)
    WHERE in_frame GROUP BY ALL ORDER BY volume, document
"""
SENTENCES = """
    SELECT volume, document, text FROM sentences SEMI JOIN codes USING (volume, document)
    WHERE in_frame ORDER BY volume, document, position
"""


def compare_classifiers(work: Work) -> Outcome:
    codes = with_danger(work.store.read(work.one(LABELS), "memo_labels").to_pandas())
    texts, pooled = (
        [each for each in work.of(kind) if each.volume in {*codes.volume}] for kind in (CORPUS, DOCUMENT_SCORES)
    )
    if len(pooled) < len(texts):
        raise Wait("a volume with labelled memos has no scores yet")
    labels = {name: labelled_sentences(work.store, name) for name in dict.fromkeys(POOLED_FROM.values())}
    work.depends_only_on(
        rows_digest(codes),
        [record.key for record in pooled],
        [rows_digest(each.drop(columns="stems")) for each in labels.values()],
    )
    with work.store.connect([*texts, *pooled]) as files:
        files.register("codes", codes)
        memos = files.sql(MEMOS).df().merge(codes)
        scores = files.sql("FROM document_scores SEMI JOIN codes USING (volume, document)").df()
        sentences = files.sql(SENTENCES).df()
    targets = [code for code in POOLED_FROM if MIN_MEMOS <= memos[code].sum() <= len(memos) - MIN_MEMOS]
    if not targets:
        return Outcome("skipped", "too few labelled memos")
    workers = work.store.settings.workers
    splits = list(KFold(FOLDS, shuffle=True, random_state=0).split(memos))
    by_fold = list(map_in_processes(partial(_text_features, memos), splits, workers))
    by_text = {name: [fold[name] for fold in by_fold] for name in by_fold[0]}
    cross_fitted = cross_fitted_scores(labels, sentences, workers)

    def classify(code: str) -> list[dict[str, Any]]:
        linear = memos[DOCUMENT].merge(cross_fitted[POOLED_FROM[code]], "left")
        in_use = memos[DOCUMENT].merge(scores[scores["construct"] == POOLED_FROM[code]], "left")
        features = {**by_text, "pooled_cross_fitted": [_pool(memos, linear["predicted"], linear["top"])] * FOLDS}
        for model in in_use["model_id"].dropna().unique():
            features[model] = [_pool(memos, in_use["expected"], in_use["highest"])] * FOLDS
        truth = memos[code].to_numpy(bool)
        predictions = {name: _cross_validate(matrices, truth, splits) for name, matrices in features.items()}
        return _rows(code, memos, predictions, set(in_use["model_id"]))

    add_results(work, "memos", [row for rows in map_in_processes(classify, targets, workers) for row in rows])
    return Outcome("done", f"classified {len(memos):,} memos")


def _text_features(memos: pd.DataFrame, split: Split) -> dict[str, Any]:
    """Each model's features of every memo, for one fold. Terms, idf and components come from its training rows."""
    # The longer the memo, the likelier some threat in it, and tf-idf hides length. So every model is told it.
    length, train = np.log(memos[["sentences"]].to_numpy() / 25), split[0]
    tf_idf = TfidfVectorizer(analyzer=list, min_df=2, sublinear_tf=True)
    terms = tf_idf.fit(memos["stems"].iloc[train]).transform(memos["stems"])
    components = TruncatedSVD(min(COMPONENTS, len(train) - 1, terms.shape[1] - 1), random_state=0)
    return {
        "length": length,
        "text": sparse.hstack([terms, length], format="csr"),
        "text_svd": np.hstack([components.fit(terms[train]).transform(terms), length]),
    }


def _pool(memos: pd.DataFrame, total: pd.Series, top: pd.Series) -> np.ndarray:
    mean_and_top = np.column_stack([total / memos["sentences"], top])
    return np.column_stack([logit(np.nan_to_num(mean_and_top).clip(1e-4, 1 - 1e-4)), np.log(memos["sentences"] / 25)])


def _cross_validate(features: list[Any], truth: np.ndarray, splits: list[Split]) -> Prediction:
    """Logistic regression, with the threshold that has the best F1 in a cross-validation inside the training fold."""
    predicted, score = np.zeros(len(truth), bool), np.zeros(len(truth))
    for matrix, (train, test) in zip(features, splits, strict=True):
        model = LogisticRegression(alpha=0.1, solver="newton-cg")
        inner = cross_val_predict(model, matrix[train], truth[train], cv=FOLDS, method="decision_function")
        score[test] = model.fit(matrix[train], truth[train]).decision_function(matrix[test])
        predicted[test] = score[test] > best_f1_threshold(truth[train], inner)
    return Prediction(predicted, score)


def _rows(code: str, memos: pd.DataFrame, predictions: dict[str, Prediction], in_use: set[str]) -> list[dict[str, Any]]:
    """The model in use has trained on sentences of most memos, so it is scored only on the sealed ones."""
    everything, sealed = (
        np.ones(len(memos), bool),
        sealed_rows(memos),
    )
    predictions = {"always_yes": Prediction(everything, np.zeros(len(memos))), **predictions}
    rows = []
    for variant, chosen in (("all", everything), ("sealed", sealed)):
        truth = memos[code].to_numpy(bool)[chosen]
        if len(set(truth)) < 2:
            continue
        bootstrap = Bootstrap(truth, np.arange(len(truth)))
        scored = {name: Prediction(*(each[chosen] for each in found)) for name, found in predictions.items()}
        for name, prediction in scored.items():
            if variant == "sealed" or name not in in_use:
                metrics = {
                    **bootstrap.intervals(prediction),
                    "f1_minus_text": bootstrap.differences(prediction, scored["text"])["f1"],
                    "memos": len(truth),
                    "positives": truth.sum(),
                }
                names = {"experiment": "memos", "collection": "all", "construct": code}
                rows += result_rows(metrics, model=name, variant=variant, **names)
    return rows
