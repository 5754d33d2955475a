"""A table of chances for each sentence, read straight from its files.

Parquet holds text as codes. DuckDB would hash each row's text again to join and group it, at six times the cost.
"""

from collections.abc import Sequence
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from frus_threats.measure.estimator.chosen import DOCUMENT, SENTENCE, Chosen
from frus_threats.measure.estimator.grouping import Grouping, changes, indicators
from frus_threats.measure.estimator.weights import RowsOf
from frus_threats.parallel import map_in_threads
from frus_threats.store import Record, Store, parquet

FILES_AT_ONCE = 8


class _Part(NamedTuple):
    # For each run of rows about one sentence: that sentence's number or -1, and the run's length.
    sentence: np.ndarray
    length: np.ndarray
    # For each row: the code of its keys, and its chance. Then the codes that occur, with their keys.
    code: np.ndarray
    chance: np.ndarray
    codes: np.ndarray
    keys: pa.Table


class Stored(NamedTuple):
    store: Store
    records: Sequence[Record]

    def chances(self, chosen: Chosen, table: str, keys: list[str], chance: str) -> tuple[pd.DataFrame, RowsOf]:
        """The distinct values of the columns `keys`, and each sentence's `chance` of those."""
        volumes = {None, *chosen.documents["volume"].unique()}
        held = [each for each in self.records if table in each.tables and each.volume in volumes]
        paths = [self.store.path(each, f"{table}.parquet") for each in held]

        def read(some: Sequence[Path]) -> _Part:
            return _part(chosen, _coded(some, table, [*SENTENCE, *keys, chance]), keys, chance)

        threads = self.store.settings.workers
        parts = map_in_threads(read, [*batched(paths, FILES_AT_ONCE, strict=False)] or [()], threads)
        groups = Grouping.of(pa.concat_tables(part.keys for part in parts).to_pandas(), keys)
        runs = _runs(parts, groups, threads)
        of_sentences = indicators(np.concatenate([part.sentence for part in parts]), chosen.size).T.tocsr()

        def rows_of(sentences: np.ndarray) -> sparse.csr_array:
            own = of_sentences[sentences]
            rows = runs[own.indices]
            ends = rows.indptr[own.indptr]
            return sparse.csr_array((rows.data.astype(float), rows.indices, ends), (len(sentences), runs.shape[1]))

        return groups.names, rows_of


def _coded(paths: Sequence[Path], table: str, columns: list[str]) -> pa.Table:
    none = parquet.coded(parquet.conform(table, []).select(columns))
    return pa.concat_tables([none, *(parquet.read_coded(table, path, columns) for path in paths)]).unify_dictionaries()


def _part(chosen: Chosen, rows: pa.Table, keys: list[str], chance: str) -> _Part:
    coded = {name: rows[name].combine_chunks() for name in (*DOCUMENT, *keys)}
    position, opens = rows["position"].to_numpy(), changes(*(coded[name].indices.to_numpy() for name in DOCUMENT))
    start, firsts = np.flatnonzero(opens | changes(position)), np.flatnonzero(opens)
    documents = pa.table({name: coded[name].take(firsts).dictionary_decode() for name in DOCUMENT}).to_pandas()
    sentence = chosen.numbers(chosen.places_of(documents)[opens[start].cumsum() - 1], position[start])

    code, sizes = np.zeros(len(rows), np.int32), [max(len(coded[key].dictionary), 1) for key in keys]
    for key, size in zip(keys, sizes, strict=True):
        code *= size
        code += coded[key].indices.to_numpy()
    codes = np.flatnonzero(np.bincount(code))
    names = {key: coded[key].dictionary.take(at) for key, at in zip(keys, np.unravel_index(codes, sizes), strict=True)}
    return _Part(sentence, np.diff(start, append=len(rows)), code, rows[chance].to_numpy(), codes, pa.table(names))


def _runs(parts: list[_Part], groups: Grouping, threads: int) -> sparse.csr_array:
    """Runs by groups."""
    of_codes = np.split(groups.codes, np.cumsum([len(part.codes) for part in parts[:-1]]))
    firsts = np.cumsum([0, *(len(part.code) for part in parts)])
    chances, columns = np.empty(firsts[-1], np.float32), np.empty(firsts[-1], np.int32)

    def fill(number: int) -> None:
        part, own = parts[number], slice(*firsts[number : number + 2])
        group = np.zeros(part.codes.max(initial=0) + 1, np.int32)
        group[part.codes] = of_codes[number]
        chances[own], columns[own] = part.chance, group.take(part.code)

    map_in_threads(fill, range(len(parts)), threads)
    ends = np.concatenate([[0], *(part.length for part in parts)], dtype=np.int32).cumsum(dtype=np.int32)
    return sparse.csr_array((chances, columns, ends), (len(ends) - 1, len(groups.names)))
