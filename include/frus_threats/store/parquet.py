"""Rows in, Parquet with the declared schema out."""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from frus_threats.tables import TABLES

ARROW_TYPES = {
    "VARCHAR": pa.string(),
    "VARCHAR[]": pa.list_(pa.string()),
    "INTEGER": pa.int32(),
    "BIGINT": pa.int64(),
    "FLOAT": pa.float32(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "DATE": pa.date32(),
    "TIMESTAMP": pa.timestamp("us"),
}
CODED = pa.dictionary(pa.int32(), pa.string())


def schema(name: str) -> pa.Schema:
    return pa.schema([(column.name, ARROW_TYPES[column.type]) for column in TABLES[name].columns])


def conform(name: str, rows: Any) -> pa.Table:
    """Casts an Arrow table, a data frame or a list of dicts to a declared table. A dict may leave out nulls."""
    declared = schema(name)
    if isinstance(rows, list):
        undeclared = {column for row in rows for column in row} - set(declared.names)
        if undeclared:
            raise ValueError(f"{name} declares no column {sorted(undeclared)}.")
        return pa.Table.from_pylist(rows, declared)
    if not isinstance(rows, pa.Table):
        rows = pa.Table.from_pandas(rows, preserve_index=False)
    if not len(rows):
        return declared.empty_table()
    # Parquet stores the codes as they are, and gives plain strings back.
    fields = [
        rows.field(field.name) if rows[field.name].type in (CODED, pa.list_(CODED)) else field for field in declared
    ]
    return rows.select(declared.names).cast(pa.schema(fields))


def read(name: str, path: Path, columns: list[str] | None = None, coded: bool = False) -> pa.Table:
    """A column that was declared after the file was written is null. With `coded`, text keeps Parquet's codes."""
    text = [column.name for column in TABLES[name].columns if column.type == "VARCHAR"] if coded else None
    with pq.ParquetFile(path, read_dictionary=text) as file:
        table = file.read(columns)
    for column in columns or (TABLES[name].column_names if name in TABLES else ()):
        if column not in table.column_names:
            table = table.append_column(column, pa.nulls(len(table), schema(name).field(column).type))
    return table


def coded(rows: pa.Table) -> pa.Table:
    """With codes for its text, as `read` can give it."""
    return rows.cast(pa.schema(field.with_type(CODED) if field.type == pa.string() else field for field in rows.schema))


def write(name: str, rows: Any, path: Path) -> None:
    pq.write_table(conform(name, rows), path, store_schema=False, **write_options(schema(name)))


def write_options(columns: pa.Schema) -> dict[str, Any]:
    # Trying a dictionary on columns that hardly repeat costs a tenth of an ingest.
    repetitive = [
        f"{column.name}.list.element" if pa.types.is_list(column.type) else column.name
        for column in columns
        if column.name not in ("text", "fingerprint") and not pa.types.is_floating(column.type)
    ]
    filtered = [name for name in repetitive if name in columns.names]
    return {"compression": "zstd", "use_dictionary": repetitive, "write_statistics": filtered}
