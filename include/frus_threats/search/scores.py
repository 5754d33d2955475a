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
    if not records:
        return Scores(np.full(len(index.sentences), UNSCORED, np.float32), np.zeros(len(index.sentences), bool))
    columns = ["document", "position", "construct", "probability", "predicted"]
    read = pa.concat_tables(store.read(record, "scores", columns) for record in records)
    read = read.filter(pc.equal(read["construct"], construct))
    found = index.line_up(read)
    return Scores(
        read["probability"].take(found).fill_null(UNSCORED).to_numpy(),
        read["predicted"].take(found).fill_null(False).to_numpy(),
    )
