"""Who speaks and who fears whom, lined up with the rows of a volume's index."""

import threading
from collections.abc import Callable, Hashable

import numpy as np
import pyarrow as pa
from cachetools import LRUCache, cached

from frus_threats.search.index import VolumeIndex
from frus_threats.store import Record, Store
from frus_threats.store.snapshot import Snapshot

SIDE_TABLES = {"voices": ("speaker", "person", "side"), "attributions": ("perceiver", "source", "domain")}
# Twelve bytes a sentence for each table.
CACHE_BYTES = 250_000_000

type Columns = dict[str, pa.DictionaryArray]


def column_by_row(snapshot: Snapshot, index: VolumeIndex, volume: str, name: str) -> pa.DictionaryArray:
    """Null for a sentence that the table lacks."""
    [table] = (table for table, names in SIDE_TABLES.items() if name in names)
    return _lined_up(snapshot.store, index, snapshot.holding(table, volume), table)[name]


def passing(column: pa.DictionaryArray, test: Callable[[str], bool]) -> np.ndarray:
    """Whether each row passes. Each distinct value is tested once."""
    passes = np.array([*map(test, column.dictionary.to_pylist()), False])
    return passes[column.indices.fill_null(-1).to_numpy()]


def _size(columns: Columns) -> int:
    return sum(column.nbytes for column in columns.values()) + 1000


def _key(store: Store, index: VolumeIndex, records: list[Record], table: str) -> Hashable:
    return index.folder, table, *(record.folder for record in records)


@cached(LRUCache(CACHE_BYTES, _size), _key, threading.Lock())
def _lined_up(store: Store, index: VolumeIndex, records: list[Record], table: str) -> Columns:
    names = SIDE_TABLES[table]
    if not records:
        return dict.fromkeys(names, pa.nulls(len(index.sentences), pa.string()).dictionary_encode())
    read = pa.concat_tables(store.read(record, table, ["document", "position", *names]) for record in records)
    found = index.line_up(read)
    return {name: read[name].combine_chunks().dictionary_encode().take(found) for name in names}
