"""Writes the default random labels' scores and covariates, with no text, so that a home can learn the shipped model's
errors from volumes that it has not loaded.

    frus-threats run --quick --collection all    # in a new home: any with every labelled volume will do
    python -m frus_threats.measure.estimator.shipping

The rows of the linear stage are that home's. The encoder then reads only the labelled sentences and the whole months.
"""

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.errors import FrusError
from frus_threats.labels.defaults import SCORES_FILE
from frus_threats.measure.estimator import terms
from frus_threats.measure.estimator.step import KEY, with_scores
from frus_threats.measure.pooling import DOCUMENTS
from frus_threats.models import registry
from frus_threats.models.classifier import untrained
from frus_threats.models.encoder.cache import LABELS
from frus_threats.models.scorer import Scorer
from frus_threats.models.shipped import files as shipped
from frus_threats.store import Store
from frus_threats.store.datasets import IN_USE

DOCUMENT = ["volume", "document"]
COLUMNS = [*KEY, "value", "probability", "inclusion_probability", *terms.COVARIATES]
ROWS = f"""
    SELECT construct, {", ".join(COLUMNS)}, found.position, text
    FROM error_labels AS labels LEFT JOIN (
        SELECT volume, document, fingerprint, min(position) AS position, arg_min(text, position) AS text
        FROM sentences SEMI JOIN error_labels USING (volume, document, fingerprint) WHERE in_frame GROUP BY ALL
    ) AS found USING (volume, document, fingerprint)
    WHERE standard = 'everyone' AND corrects ORDER BY construct, volume, document, fingerprint
"""
TEXTS = (
    "SELECT volume, document, position, text FROM sentences SEMI JOIN wanted USING (volume, document) WHERE in_frame"
)


def ship_scores(store: Store, scorer: Scorer, classifiers: dict[str, str]) -> int:
    """Writes rows for the model in use, and for `scorer`, whose classifiers have these ids. Gives their number."""
    with store.connect() as files:
        if files.sql("FROM label_history LIMIT 1").fetchall():
            raise FrusError(f"{store.home} has labels of its own, which must not be shipped as default ones.")
        rows, model = files.sql(ROWS).to_arrow_table().to_pandas(), registry.model_at(store, IN_USE)
        if model is None or rows.empty or rows["text"].isna().any():
            raise FrusError(f"{store.home} must have every labelled volume loaded and measured.")
        in_months = rows["inclusion_probability"].isna()
        score_documents(files, scorer, rows.loc[in_months, DOCUMENT])
        texts = rows["text"].unique().tolist()
        scores = pd.DataFrame(scorer.probabilities(texts, LABELS), texts, dtype=float)
        parts = []
        for construct, own in rows.groupby("construct"):
            known = with_scores(files, construct, own.loc[in_months, [*DOCUMENT, "position"]])
            rescored = own.assign(probability=own["text"].map(scores[construct]), context=_context(own, known))
            parts += [
                own[COLUMNS].assign(classifier=model.info["classifiers"][construct]),
                untrained(rescored, scorer.trained(str(construct)))[COLUMNS].assign(classifier=classifiers[construct]),
            ]
    every = pd.concat(parts).drop_duplicates(["classifier", *KEY])
    every = every.astype(dict.fromkeys(["probability", "context"], "float32"))
    every.to_parquet(store.settings.default_labels / SCORES_FILE, index=False, compression="zstd")
    return len(every)


def score_documents(files: DuckDBPyConnection, scorer: Scorer, documents: pd.DataFrame) -> None:
    """Replaces the connection's scores and document_scores with this scorer's, for these documents alone."""
    sentences = files.register("wanted", documents[DOCUMENT].drop_duplicates()).sql(TEXTS).df()
    found = scorer.probabilities(sentences.pop("text").tolist(), LABELS)
    predicted = scorer.predictions(found)
    scores = [sentences.assign(construct=name, probability=found[name], predicted=predicted[name]) for name in found]
    files.register("rescored", pd.concat(scores).assign(model_id=scorer.model_id)).execute(f"""
        DROP VIEW scores; CREATE TABLE scores AS FROM rescored;
        DROP VIEW document_scores; CREATE TABLE document_scores AS {DOCUMENTS}""")


def _context(rows: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """The encoder would take an hour over every labelled document. So outside the whole months, a document's mean
    score is predicted from the linear stage's, by the line that the whole months give."""
    exact = rows[DOCUMENT].merge(known[[*DOCUMENT, "context"]].drop_duplicates(DOCUMENT), "left")["context"]
    exact = exact.set_axis(rows.index)
    line = np.polyfit(rows["context"][exact.notna()], exact.dropna(), 1)
    return exact.fillna(line[0] * rows["context"] + line[1])


if __name__ == "__main__":
    home, names = Store(), shipped.manifest()["constructs"]
    in_use = registry.model_at(home, IN_USE)
    if not in_use or in_use.info["classifiers"] != {name: shipped.classifier_id(name, "linear") for name in names}:
        raise SystemExit("The shipped linear stage must be in use, as after a new home's first `run --quick`.")
    cascade = {name: shipped.classifier_id(name, "cascade") for name in names}
    print(f"Wrote {ship_scores(home, Scorer(home, shipped.model_id()), cascade):,} rows.")
