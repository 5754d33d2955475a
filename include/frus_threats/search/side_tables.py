"""Who speaks and who fears whom, lined up with the rows of a volume's index."""

import threading
from collections.abc import Hashable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from cachetools import LRUCache, cached

from frus_threats.search.index import VolumeIndex
from frus_threats.search.words import Phrase, words
from frus_threats.store import Record, Store
from frus_threats.store.snapshot import Snapshot

SIDE_TABLES = {"voices": ("speaker", "person", "side"), "attributions": ("perceiver", "source", "domain")}
# Further columns of `voices`, in which a name is as `words` spells it.
NAME_WORDS = {"speaker_words": "speaker", "person_words": "person"}
# About 32 bytes a sentence in all.
CACHE_BYTES = 400_000_000

type Columns = dict[str, pa.DictionaryArray]


def column_by_row(snapshot: Snapshot, index: VolumeIndex, volume: str, name: str) -> pa.DictionaryArray:
    """Null for a sentence that the table lacks. The null is in the dictionary, so that NumPy can read the indices."""
    [table] = (table for table, names in SIDE_TABLES.items() if NAME_WORDS.get(name, name) in names)
    return _lined_up(snapshot.store, index, snapshot.holding(table, volume), table)[name]


def equal_to(column: pa.DictionaryArray, value: str) -> np.ndarray:
    return column.indices.to_numpy() == column.dictionary.index(value).as_py()


def naming(column: pa.DictionaryArray, phrase: Phrase) -> np.ndarray:
    """Whether each row of one of the `NAME_WORDS` has the phrase."""
    pattern = " ".join(f"({'|'.join(spellings)})" for spellings in phrase).replace("*", "[^ ]*")
    names = pc.match_substring_regex(column.dictionary, f"(^| ){pattern}( |$)").to_numpy(zero_copy_only=False)
    return names.take(column.indices.to_numpy()) if names.any() else np.zeros(len(column), bool)


def _size(columns: Columns) -> int:
    return sum(column.nbytes for column in columns.values()) + 1000


def _key(store: Store, index: VolumeIndex, records: list[Record], table: str) -> Hashable:
    return index.folder, table, *(record.folder for record in records)


@cached(LRUCache(CACHE_BYTES, _size), _key, threading.Lock())
def _lined_up(store: Store, index: VolumeIndex, records: list[Record], table: str) -> Columns:
    names = SIDE_TABLES[table]
    if records:
        read = pa.concat_tables(store.read(record, table, ["document", "position", *names]) for record in records)
        places = np.full(len(index.sentences), -1)
        places[index.rows_of(read)] = np.arange(len(read))
        found = pa.array(places, mask=places < 0)
        columns = {name: _coded(read[name].combine_chunks().take(found)) for name in names}
    else:
        columns = dict.fromkeys(names, _coded(pa.nulls(len(index.sentences), pa.string())))
    return columns | {name: _as_words(columns[of]) for name, of in NAME_WORDS.items() if of in names}


def _coded(values: pa.Array) -> pa.DictionaryArray:
    return values.dictionary_encode(null_encoding="encode")


def _as_words(column: pa.DictionaryArray) -> pa.DictionaryArray:
    spelled = pa.array([" ".join(words(name or "")) for name in column.dictionary.to_pylist()], pa.string())
    return pa.DictionaryArray.from_arrays(column.indices, spelled)
