"""The paper's proposal: classify whole memos, with and without principal components. Against pooled sentences."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import logit
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from frus_threats.labels.memos import placed_memos
from frus_threats.labels.sealing import is_sealed
from frus_threats.measure.parts import Part
from frus_threats.measure.validation_sample import DOCUMENT, read_validation_sample
from frus_threats.models.metrics import Bootstrap, Prediction, add_results, best_f1_threshold, result_rows
from frus_threats.models.paper.trials import Split
from frus_threats.store import Store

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


def refresh(store: Store, part: Part) -> bool:
    codes = placed_memos(store).assign(danger=lambda memos: memos["degree"] == 2)
    with store.connect(part.records) as files:
        files.register("codes", codes)
        memos = files.sql(MEMOS).df().merge(codes)
        scores = files.sql("FROM document_scores SEMI JOIN codes USING (volume, document)").df()
    targets = [code for code in POOLED_FROM if MIN_MEMOS <= memos[code].sum() <= len(memos) - MIN_MEMOS]
    rows = []
    if targets:
        splits = [Split(*rows) for rows in KFold(FOLDS, shuffle=True, random_state=0).split(memos)]
        by_text = _text_features(memos, splits)
        for code in targets:
            linear = memos[DOCUMENT].merge(read_validation_sample(store, part, POOLED_FROM[code]).documents, "left")
            in_use = memos[DOCUMENT].merge(scores[scores["construct"] == POOLED_FROM[code]], "left")
            features = {**by_text, "pooled_cross_fitted": [_pool(memos, linear["predicted"], linear["top"])] * FOLDS}
            for model in in_use["model_id"].dropna().unique():
                features[model] = [_pool(memos, in_use["expected"], in_use["highest"])] * FOLDS
            truth = memos[code].to_numpy(bool)
            predictions = {name: _cross_validate(by_fold, truth, splits) for name, by_fold in features.items()}
            rows += _rows(code, memos, predictions, set(in_use["model_id"]))
        add_results(store, "memos", part.key, rows)
    store.put(part.name, part.key)
    return bool(rows)


def _text_features(memos: pd.DataFrame, splits: list[Split]) -> dict[str, list[Any]]:
    """Each model's features of every memo, for each fold. Terms, idf and components come from its training rows."""
    # The longer the memo, the likelier some threat in it, and tf-idf hides length. So every model is told it.
    length = np.log(memos[["sentences"]].to_numpy() / 25)
    features: dict[str, list[Any]] = defaultdict(list)
    for train, _ in splits:
        tf_idf = TfidfVectorizer(analyzer=list, min_df=2, sublinear_tf=True)
        terms = tf_idf.fit(memos["stems"].iloc[train]).transform(memos["stems"])
        components = TruncatedSVD(min(COMPONENTS, len(train) - 1, terms.shape[1] - 1), random_state=0)
        features["length"].append(length)
        features["text"].append(sparse.hstack([terms, length], format="csr"))
        features["text_svd"].append(np.hstack([components.fit(terms[train]).transform(terms), length]))
    return features


def _pool(memos: pd.DataFrame, total: pd.Series, top: pd.Series) -> np.ndarray:
    mean_and_top = np.column_stack([total / memos["sentences"], top])
    return np.column_stack([logit(np.nan_to_num(mean_and_top).clip(1e-4, 1 - 1e-4)), np.log(memos["sentences"] / 25)])


def _cross_validate(features: list[Any], truth: np.ndarray, splits: list[Split]) -> Prediction:
    """Logistic regression, with the threshold that has the best F1 in a cross-validation inside the training fold."""
    predicted, score = np.zeros(len(truth), bool), np.zeros(len(truth))
    for matrix, (train, test) in zip(features, splits, strict=True):
        model = LogisticRegression(C=10, solver="liblinear", random_state=0)
        inner = cross_val_predict(model, matrix[train], truth[train], cv=FOLDS, method="decision_function")
        score[test] = model.fit(matrix[train], truth[train]).decision_function(matrix[test])
        predicted[test] = score[test] > best_f1_threshold(truth[train], inner)
    return Prediction(predicted, score)


def _rows(code: str, memos: pd.DataFrame, predictions: dict[str, Prediction], in_use: set[str]) -> list[dict[str, Any]]:
    """The model in use has trained on sentences of most memos, so it is scored only on the sealed ones."""
    everything, sealed = np.ones(len(memos), bool), np.array([*map(is_sealed, memos["volume"], memos["document"])])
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
