"""A volume's scores, lined up with the rows of its index."""

import threading
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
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
    return _by_construct(store, index, records).get(construct) or _unscored(index)


def _size(found: dict[str, Scores]) -> int:
    return sum(scores.probability.nbytes + scores.predicted.nbytes for scores in found.values()) + 1000


def _key(store: Store, index: VolumeIndex, records: list[Record]) -> Hashable:
    return index.folder, *(record.folder for record in records)


@cached(LRUCache(CACHE_BYTES, _size), _key, threading.Lock())
def _by_construct(store: Store, index: VolumeIndex, records: list[Record]) -> dict[str, Scores]:
    found = {}
    for record in records:
        read = store.read(record, "scores", ["document", "position", "construct", "probability", "predicted"])
        rows, constructs = index.rows_of(read), read["construct"].combine_chunks().dictionary_encode()
        probability, predicted = (read[name].to_numpy() for name in Scores._fields)
        for code, construct in enumerate(constructs.dictionary.to_pylist()):
            own = constructs.indices.to_numpy() == code
            found[construct] = scores = _unscored(index)
            scores.probability[rows[own]], scores.predicted[rows[own]] = probability[own], predicted[own]
    return found


def _unscored(index: VolumeIndex) -> Scores:
    return Scores(np.full(len(index.sentences), UNSCORED, np.float32), np.zeros(len(index.sentences), bool))
