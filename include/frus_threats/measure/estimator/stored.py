"""A table of chances for each sentence, read straight from its files.

Parquet holds text as codes. DuckDB would hash each row's text again to join and group it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from frus_threats.measure.estimator.chosen import DOCUMENT, SENTENCE, Chosen
from frus_threats.measure.estimator.grouping import Grouping, changes, indicators
from frus_threats.measure.estimator.weights import RowsOf
from frus_threats.parallel import map_in_threads
from frus_threats.store import Record, Store, parquet


class _File(NamedTuple):
    # For each run of rows about one sentence: its row of `documents`, its position and the run's length.
    document: np.ndarray
    position: np.ndarray
    length: np.ndarray
    documents: pa.Table
    # The codes that its rows have, with the keys that those stand for.
    codes: np.ndarray
    keys: pa.Table


class Stored(NamedTuple):
    store: Store
    records: Sequence[Record]

    def chances(self, chosen: Chosen, table: str, keys: list[str], chance: str) -> tuple[pd.DataFrame, RowsOf]:
        """The distinct values of the columns `keys`, and each sentence's `chance` of those."""
        volumes, threads = {None, *chosen.documents["volume"].unique()}, self.store.settings.workers
        held = [each for each in self.records if table in each.tables and each.volume in volumes]
        paths = [self.store.path(each, f"{table}.parquet") for each in held]
        # All files are read into the same two arrays, as a copy of those would take half a gigabyte.
        ends = np.cumsum([0, *(pq.read_metadata(path).num_rows for path in paths)])
        chances, columns = np.empty(ends[-1], np.float32), np.empty(ends[-1], np.int32)
        own_chances, own_columns = np.split(chances, ends[1:]), np.split(columns, ends[1:])

        def read(number: int) -> _File:
            rows = parquet.read(table, paths[number], [*SENTENCE, *keys, chance], coded=True)
            own_chances[number][:] = rows[chance]
            return _File(*_runs(rows), *_encode(rows.select(keys), own_columns[number]))

        files = map_in_threads(read, range(len(paths)), threads)
        # The empty table gives the columns' types, even if there is no file.
        none = parquet.conform(table, [])
        groups = Grouping.of(pa.concat_tables([none.select(keys), *(file.keys for file in files)]).to_pandas(), keys)
        own_groups = np.split(groups.codes, np.cumsum([len(file.codes) for file in files]))
        places = chosen.places_of(pa.concat_tables([none.select(DOCUMENT), *(file.documents for file in files)]))
        own_places = np.split(places, np.cumsum([len(file.documents) for file in files]))

        def renumber(number: int) -> np.ndarray:
            file = files[number]
            group = np.zeros(file.codes.max(initial=0) + 1, np.int32)
            group[file.codes] = own_groups[number]
            own_columns[number][:] = group.take(own_columns[number])
            return chosen.numbers(own_places[number][file.document], file.position)

        sentences = np.concatenate([np.zeros(0, np.int32), *map_in_threads(renumber, range(len(files)), threads)])
        starts = np.concatenate([[0], *(file.length for file in files)], dtype=np.int32).cumsum(dtype=np.int32)
        runs = sparse.csr_array((chances, columns, starts), (len(starts) - 1, len(groups.names)))
        of_sentences = indicators(sentences, chosen.size).T.tocsr()

        def rows_of(sentences: np.ndarray) -> sparse.csr_array:
            own = of_sentences[sentences]
            rows = runs[own.indices]
            ends = rows.indptr[own.indptr]
            return sparse.csr_array((rows.data.astype(float), rows.indices, ends), (len(sentences), runs.shape[1]))

        return groups.names, rows_of


def _runs(rows: pa.Table) -> tuple[np.ndarray, np.ndarray, np.ndarray, pa.Table]:
    coded, position = [_whole(rows[name]) for name in DOCUMENT], rows["position"].to_numpy()
    opens = changes(*(each.indices.to_numpy() for each in coded))
    start = np.flatnonzero(opens | changes(position))
    documents = pa.table([each.take(start[opens[start]]).dictionary_decode() for each in coded], DOCUMENT)
    length = np.diff(start, append=len(rows)).astype(np.int32)
    return opens[start].cumsum(dtype=np.int32) - 1, position[start], length, documents


def _encode(keys: pa.Table, code: np.ndarray) -> tuple[np.ndarray, pa.Table]:
    """Fills `code` with a number for each row's keys. Returns the numbers that occur, and their keys."""
    coded = [_whole(column) for column in keys.columns]
    sizes = [max(len(each.dictionary), 1) for each in coded]
    code[:] = 0
    for each, size in zip(coded, sizes, strict=True):
        code *= size
        code += each.indices.to_numpy()
    codes = np.flatnonzero(np.bincount(code))
    names = [each.dictionary.take(at) for each, at in zip(coded, np.unravel_index(codes, sizes), strict=True)]
    return codes, pa.table(names, keys.column_names)


def _whole(column: pa.ChunkedArray) -> pa.DictionaryArray:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
