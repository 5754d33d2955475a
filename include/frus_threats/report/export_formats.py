"""One table as Parquet, CSV and Stata, a batch at a time."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection
from pyarrow import csv

from frus_threats.report.stata import write_dta
from frus_threats.sheets import safe_cell
from frus_threats.store import parquet
from frus_threats.store.query import literal
from frus_threats.tables.declare import Table

BATCH_ROWS = 50_000
# Stata files are large, so a table with more rows gets them only on request.
MOST_STATA_ROWS, ALWAYS_IN_STATA = 1_000_000, {"dyad_years"}
# A Stata file is written in one piece, from about five times as much memory as this.
STATA_PART_BYTES = 100_000_000
IS_LETTER_OR_DIGIT = np.array([bytes([byte]).isalnum() for byte in range(256)])


class Written(NamedTuple):
    rows: int
    paths: list[Path]


def write_table(files: DuckDBPyConnection, table: Table, folder: Path, notice: str | None, all_stata: bool) -> Written:
    """A `notice` becomes a last column."""
    for kind in ("parquet", "csv", "stata"):
        (folder / kind).mkdir(exist_ok=True)
    stored, as_csv = (folder / kind / f"{table.name}.{kind}" for kind in ("parquet", "csv"))
    declared = parquet.schema(table.name)
    schema = declared.append(pa.field("notice", pa.string())) if notice else declared
    query = files.sql(
        f'SELECT *, {literal(notice)} AS notice FROM "{table.name}"' if notice else f'FROM "{table.name}"'
    )
    # A release is read whole, so statistics would spare no reading.
    options = parquet.write_options(schema) | {"write_statistics": False, "write_batch_size": BATCH_ROWS}
    with (
        pq.ParquetWriter(stored, schema, **options) as writer,
        pa.output_stream(as_csv, buffer_size=2**20) as sheet,
    ):
        # Excel takes a file for UTF-8 only if it starts with the mark.
        sheet.write(codecs.BOM_UTF8)
        csv.write_csv(_flat(schema.empty_table()), sheet)
        for batch in query.to_arrow_reader(BATCH_ROWS):
            writer.write(rows := pa.table(batch).select(schema.names).cast(schema))
            columns = [_as_text(each) if each.type == pa.string() else each for each in _flat(rows).columns]
            csv.write_csv(pa.table(columns, schema.names), sheet, csv.WriteOptions(include_header=False))
    count = pq.read_metadata(stored).num_rows
    in_stata = all_stata or count <= MOST_STATA_ROWS or table.name in ALWAYS_IN_STATA
    return Written(count, [stored, as_csv, *(_write_stata(stored, table, folder / "stata") if in_stata else ())])


def _flat(rows: pa.Table) -> pa.Table:
    columns = [pc.binary_join(each, "|") if pa.types.is_list(each.type) else each for each in rows.columns]
    return pa.table(columns, rows.column_names)


def _as_text(column: pa.ChunkedArray) -> pa.Array:
    # No formula starts with a letter or a digit, so few cells need a closer look.
    texts = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    _, starts, content = texts.buffers()
    if not content:
        return texts
    starts = np.frombuffer(starts, np.int32)[texts.offset :][: len(texts)]
    suspect = pa.array(~IS_LETTER_OR_DIGIT[np.frombuffer(content, np.uint8).take(starts, mode="clip")])
    if not suspect.true_count:
        return texts
    return pc.replace_with_mask(texts, suspect, pa.array(map(safe_cell, texts.filter(suspect).to_pylist()), texts.type))


def _write_stata(stored: Path, table: Table, folder: Path) -> Iterator[Path]:
    with pq.ParquetFile(stored) as file:
        # The empty batch gives even an empty table its columns.
        parts, waiting = 0, [_flat(file.schema_arrow.empty_table())]
        for group in range(file.num_row_groups):
            if sum(each.nbytes for each in waiting) > STATA_PART_BYTES:
                parts += 1
                yield _write_dta(pa.concat_tables(waiting), table, folder / f"{table.name}-{parts:03}.dta")
                waiting.clear()
            waiting.append(_flat(file.read_row_group(group)))
    name = f"{table.name}-{parts + 1:03}" if parts else table.name
    yield _write_dta(pa.concat_tables(waiting), table, folder / f"{name}.dta")


def _write_dta(rows: pa.Table, table: Table, path: Path) -> Path:
    write_dta(rows, path, table.meaning, {column.name: column.meaning for column in table.columns})
    return path
