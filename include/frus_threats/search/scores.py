"""A volume's scores, lined up with the rows of its index."""

import threading
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from cachetools import LRUCache, cached

from frus_threats.search.index import VolumeIndex
from frus_threats.store import Record, Store

UNSCORED = -1
# Five bytes a sentence: room for three constructs of the whole archive.
CACHE_BYTES = 250_000_000


class Scores(NamedTuple):
    probability: np.ndarray
    predicted: np.ndarray


def _size(scores: Scores) -> int:
    return scores.probability.nbytes + scores.predicted.nbytes + 1000


def _key(store: Store, index: VolumeIndex, records: list[Record], construct: str) -> Hashable:
    return index.folder, construct, *(record.folder for record in records)


@cached(LRUCache(CACHE_BYTES, _size), _key, threading.Lock())
def scores_by_row(store: Store, index: VolumeIndex, records: list[Record], construct: str) -> Scores:
    sentences = index.sentences
    scores = Scores(np.full(len(sentences), UNSCORED, np.float32), np.zeros(len(sentences), bool))
    rows = pa.table(sentences.select(["document", "position"])).append_column("row", [np.arange(len(sentences))])
    for record in records:
        read = store.read(record, "scores", ["document", "position", "construct", "probability", "predicted"])
        found = read.filter(pc.equal(read["construct"], construct)).join(
            rows, ["document", "position"], join_type="inner", use_threads=False
        )
        scores.probability[found["row"].to_numpy()] = found["probability"].to_numpy()
        scores.predicted[found["row"].to_numpy()] = found["predicted"].to_numpy()
    return scores
