"""What the corrections of a construct start from: its random labels, and cross-fitted predictions for their frame."""

import hashlib
from typing import NamedTuple

import numpy as np
import pandas as pd

from frus_threats.labels.frames import MIN_INCLUSION
from frus_threats.labels.training import coverage, labelled_sentences
from frus_threats.measure.cross_fit import CrossFit, document_folds
from frus_threats.measure.parts import Part
from frus_threats.measure.rates import MIN_POSITIVES
from frus_threats.models.linear import features
from frus_threats.store import Record, Store

DOCUMENT = ["volume", "document"]
DOCUMENT_TYPES = {
    "volume": "str",
    "document": "str",
    "inclusion_probability": float,
    "left_out": float,
    "predicted": float,
    "top": float,
}
LABEL_TYPES = {
    "volume": "str",
    "document": "str",
    "inclusion_probability": float,
    "value": int,
    "prediction": float,
    "coder_kind": "str",
}


class ValidationSample(NamedTuple):
    # The sum and the top of each document's predictions. No inclusion probability where it is in no frame.
    documents: pd.DataFrame
    labels: pd.DataFrame


def read_validation_sample(store: Store, part: Part, construct: str) -> ValidationSample:
    """The audit among a part's inputs, or an empty one."""
    if record := part.input(f"measure/validation_sample/{construct}"):
        return ValidationSample(*(store.read(record, name).to_pandas() for name in ValidationSample._fields))
    return ValidationSample(_typed([], DOCUMENT_TYPES), _typed([], LABEL_TYPES))


def refresh(store: Store, part: Part) -> bool:
    labels = labelled_sentences(store, part.subject)
    framed = coverage(store, part.subject)[[*DOCUMENT, "inclusion_probability", "left_out"]]
    framed = framed[framed["inclusion_probability"] >= MIN_INCLUSION]
    memos = store.read(part.records[0], "memo_labels").to_pandas()
    loaded = {record.volume: record for record in part.records if record.volume}
    info = {
        "framed_volumes": sorted(loaded.keys() & set(framed["volume"])),
        "memo_volumes": sorted(loaded.keys() & set(memos["volume"])),
    }
    texts = [loaded[volume] for volume in sorted({*info["framed_volumes"], *info["memo_volumes"]})]
    content = [_hash(rows) for rows in (labels.drop(columns="stems"), framed, memos)]
    stands, made_from = part.keep_if_made_from(store, content, [record.key for record in texts])
    if stands:
        return False

    random = ((labels["sample"] == "random") & labels["in_frame"]).to_numpy(bool)
    values, folds = labels["value"].to_numpy(int), document_folds(labels["volume"], labels["document"])
    drawn, documents = labels[random].assign(prediction=0.0), framed.assign(predicted=0.0, top=0.0)
    if MIN_POSITIVES <= values[random].sum() < random.sum():
        matrix = features(labels["text"].tolist())
        model = CrossFit.fit(matrix, values, folds, random)
        drawn["prediction"] = model.predict(matrix[random], folds[random])
        documents = pd.concat(_predict(store, record, model) for record in texts).merge(framed, "left", DOCUMENT)
    drawn = drawn[drawn["inclusion_probability"] >= MIN_INCLUSION]
    audit = ValidationSample(_typed(documents, DOCUMENT_TYPES), _typed(drawn, LABEL_TYPES))
    files = {f"{name}.parquet": rows.to_parquet(index=False) for name, rows in audit._asdict().items()}
    store.put(part.name, part.key, files=files, info={**info, "measured_from": made_from})
    return True


def _predict(store: Store, record: Record, model: CrossFit) -> pd.DataFrame:
    sentences = store.read(record, "sentences", [*DOCUMENT, "text", "in_frame"]).to_pandas().query("in_frame")
    folds = document_folds(sentences["volume"], sentences["document"])
    sentences["prediction"] = model.predict(features(sentences["text"].tolist()), folds) if len(folds) else np.zeros(0)
    return sentences.groupby(DOCUMENT, as_index=False)["prediction"].agg(predicted="sum", top="max")


def _typed(rows: pd.DataFrame | list, types: dict[str, object]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def _hash(rows: pd.DataFrame) -> str:
    return hashlib.sha256(pd.util.hash_pandas_object(rows, index=False).to_numpy().tobytes()).hexdigest()
