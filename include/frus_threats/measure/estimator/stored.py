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
import pyarrow.parquet as pq
from scipy import sparse

from frus_threats.measure.estimator.chosen import DOCUMENT, SENTENCE, Chosen
from frus_threats.measure.estimator.grouping import Grouping, changes, example_of_each, factorize, indicators
from frus_threats.measure.estimator.weights import RowsOf
from frus_threats.parallel import map_in_threads
from frus_threats.store import Record, Store
from frus_threats.store.parquet import schema

FILES_AT_ONCE = 8


class _Part(NamedTuple):
    # For each run of rows about one sentence: that sentence's number or -1, and its first row.
    sentence: np.ndarray
    start: np.ndarray
    # For each row: its place in `names`, and its chance.
    name: np.ndarray
    chance: np.ndarray
    names: pa.Table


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

        parts = map_in_threads(
            read, [*batched(paths, FILES_AT_ONCE, strict=False)] or [()], self.store.settings.workers
        )
        groups = Grouping.of(pa.concat_tables(part.names for part in parts).to_pandas(), keys)
        runs = _runs(parts, groups)
        of_sentences = indicators(np.concatenate([part.sentence for part in parts]), chosen.size).T.tocsr()

        def rows_of(sentences: np.ndarray) -> sparse.csr_array:
            own = of_sentences[sentences]
            rows = runs[own.indices]
            ends = rows.indptr[own.indptr]
            return sparse.csr_array((rows.data.astype(float), rows.indices, ends), (len(sentences), runs.shape[1]))

        return groups.names, rows_of


def _coded(paths: Sequence[Path], table: str, columns: list[str]) -> pa.Table:
    declared = schema(table).empty_table().select(columns)
    text = [field.name for field in declared.schema if field.type == pa.string()]
    for name in text:
        declared = declared.set_column(columns.index(name), name, declared[name].dictionary_encode())
    parts = [pq.ParquetFile(path, read_dictionary=text).read(columns, use_threads=False) for path in paths]
    return pa.concat_tables([declared, *parts]).unify_dictionaries()


def _part(chosen: Chosen, rows: pa.Table, keys: list[str], chance: str) -> _Part:
    coded = {name: rows[name].combine_chunks() for name in (*DOCUMENT, *keys)}
    codes, position = {name: each.indices.to_numpy() for name, each in coded.items()}, rows["position"].to_numpy()

    def texts(names: list[str], at: np.ndarray) -> pa.Table:
        return pa.table({name: coded[name].take(at).dictionary_decode() for name in names})

    opens = changes(*(codes[name] for name in DOCUMENT))
    start = np.flatnonzero(opens | changes(position))
    document = chosen.places_of(texts(DOCUMENT, np.flatnonzero(opens)).to_pandas())[opens[start].cumsum() - 1]
    name = np.zeros(len(rows), np.int32)
    for key in keys:
        name = factorize(name, codes[key], len(coded[key].dictionary))[0]
    sentence = chosen.numbers(document, position[start])
    return _Part(sentence, start, name, rows[chance].to_numpy(), texts(keys, example_of_each(name)))


def _runs(parts: list[_Part], groups: Grouping) -> sparse.csr_array:
    """Runs by groups."""
    codes = np.split(groups.codes, np.cumsum([len(part.names) for part in parts[:-1]]))
    firsts = np.cumsum([0, *(len(part.name) for part in parts)])
    columns = np.empty(firsts[-1], np.int32)
    for part, own, first in zip(parts, codes, firsts, strict=False):
        own.take(part.name, out=columns[first : first + len(part.name)], mode="clip")
    starts = np.concatenate([*(part.start + first for part, first in zip(parts, firsts, strict=False)), firsts[-1:]])
    chances = np.concatenate([part.chance for part in parts])
    return sparse.csr_array((chances, columns, starts.astype(np.int32)), (len(starts) - 1, len(groups.names)))
