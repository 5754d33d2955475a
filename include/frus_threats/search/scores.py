"""A volume's scores, lined up with the rows of its index."""

import threading
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from cachetools import LRUCache, cached

from frus_threats.search.index import VolumeIndex
from frus_threats.store import Record, Store

UNSCORED = -1
# Five bytes a sentence: room for eight constructs of the whole archive.
CACHE_BYTES = 400_000_000


class Scores(NamedTuple):
    probability: np.ndarray
    predicted: np.ndarray


def scores_by_row(store: Store, index: VolumeIndex, records: list[Record], construct: str) -> Scores:
    if construct in (found := _by_construct(store, index, records)):
        return found[construct]
    return Scores(np.full(len(index.sentences), UNSCORED, np.float32), np.zeros(len(index.sentences), bool))


def _size(found: dict[str, Scores]) -> int:
    return sum(scores.probability.nbytes + scores.predicted.nbytes for scores in found.values()) + 1000


def _key(store: Store, index: VolumeIndex, records: list[Record]) -> Hashable:
    return index.folder, *(record.folder for record in records)


@cached(LRUCache(CACHE_BYTES, _size), _key, threading.Lock())
def _by_construct(store: Store, index: VolumeIndex, records: list[Record]) -> dict[str, Scores]:
    found = {}
    for record in records:
        read = store.read(record, "scores", ["document", "position", "construct", "probability", "predicted"])
        for construct in pc.unique(read["construct"]).to_pylist():
            own = read.filter(pc.equal(read["construct"], construct))
            rows = index.line_up(own)
            found[construct] = Scores(
                own["probability"].take(rows).fill_null(UNSCORED).to_numpy(),
                own["predicted"].take(rows).fill_null(False).to_numpy(),
            )
    return found
