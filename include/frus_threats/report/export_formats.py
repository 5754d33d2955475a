"""One table as Parquet, CSV and Stata, a batch at a time."""

import codecs
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection
from pyarrow import csv

from frus_threats.sheets import safe_cell
from frus_threats.store import parquet
from frus_threats.store.query import literal
from frus_threats.tables.declare import Table

BATCH_ROWS = 50_000
# pandas writes a Stata file in one piece, from about five times as much memory as this.
STATA_PART_BYTES = 100_000_000
STATA_LABEL_LENGTH = 80
# Stata pads text to the longest in its column, unless the column is of the type strL.
LONGEST_PADDED_TEXT = 60


def write_table(files: DuckDBPyConnection, table: Table, folder: Path, notice: str | None) -> int:
    """Returns the number of rows. A `notice` becomes a last column."""
    for kind in ("parquet", "csv", "stata"):
        (folder / kind).mkdir(exist_ok=True)
    stored = folder / "parquet" / f"{table.name}.parquet"
    declared = parquet.schema(table.name)
    schema = declared.append(pa.field("notice", pa.string())) if notice else declared
    query = files.sql(
        f'SELECT *, {literal(notice)} AS notice FROM "{table.name}"' if notice else f'FROM "{table.name}"'
    )
    with pq.ParquetWriter(stored, schema, compression="zstd") as writer:
        for batch in query.to_arrow_reader(BATCH_ROWS):
            writer.write(batch.select(schema.names).cast(schema))
    _write_csv(stored, folder / "csv" / f"{table.name}.csv")
    _write_stata(stored, table, folder / "stata")
    return pq.read_metadata(stored).num_rows


def _flat_batches(stored: Path) -> Iterator[pa.Table]:
    """The rows with their lists joined, after an empty batch that gives even an empty table its columns."""
    with pq.ParquetFile(stored) as file:
        groups = map(file.read_row_group, range(file.num_row_groups))
        for batch in chain([file.schema_arrow.empty_table()], groups):
            columns = [pc.binary_join(each, "|") if pa.types.is_list(each.type) else each for each in batch.columns]
            yield pa.table(columns, batch.column_names)


def _write_csv(stored: Path, path: Path) -> None:
    with path.open("wb") as file:
        # Excel takes a file for UTF-8 only if it starts with the mark.
        file.write(codecs.BOM_UTF8)
        for number, batch in enumerate(_flat_batches(stored)):
            columns = [_as_text(each) if each.type == pa.string() else each for each in batch.columns]
            csv.write_csv(pa.table(columns, batch.column_names), file, csv.WriteOptions(include_header=number == 0))


def _as_text(column: pa.ChunkedArray) -> pa.Array:
    encoded = column.combine_chunks().dictionary_encode()
    return pa.array(map(safe_cell, encoded.dictionary.to_pylist()), pa.string()).take(encoded.indices)


def _write_stata(stored: Path, table: Table, folder: Path) -> None:
    parts, waiting = 0, list[pa.Table]()
    for batch in _flat_batches(stored):
        if sum(each.nbytes for each in waiting) > STATA_PART_BYTES:
            parts += 1
            _write_dta(pa.concat_tables(waiting), table, folder / f"{table.name}-{parts:03}.dta")
            waiting.clear()
        waiting.append(batch)
    name = f"{table.name}-{parts + 1:03}" if parts else table.name
    _write_dta(pa.concat_tables(waiting), table, folder / f"{name}.dta")


# The writer goes through text row by row, which is slower with Arrow-backed strings.
@pd.option_context("mode.string_storage", "python")
def _write_dta(rows: pa.Table, table: Table, path: Path) -> None:
    columns, dates, long_texts = {}, {}, []
    for name, column in zip(rows.column_names, rows.columns, strict=True):
        if column.type == pa.string():
            # Stata's missing text is the empty one.
            column = column.fill_null("")
            if not len(column) or pc.max(pc.binary_length(column)).as_py() > LONGEST_PADDED_TEXT:
                long_texts.append(name)
        elif pa.types.is_temporal(column.type):
            dates[name] = "td" if pa.types.is_date(column.type) else "tc"
            column = column.cast(pa.timestamp("us"))
        elif column.type == pa.bool_():
            column = column.cast(pa.int8())
        columns[name] = column
    pa.table(columns).to_pandas().to_stata(
        path,
        version=118,
        write_index=False,
        convert_dates=dates,
        convert_strl=long_texts,
        data_label=table.meaning[:STATA_LABEL_LENGTH],
        variable_labels={column.name: column.meaning[:STATA_LABEL_LENGTH] for column in table.columns},
    )
