"""SQL over the files, with no database file involved."""

import glob
import secrets
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import duckdb

from frus_threats.settings import Settings
from frus_threats.store.record import Record
from frus_threats.tables import TABLES
from frus_threats.tables.declare import Table

# DuckDB would otherwise fetch extensions by itself, and take most of the machine's memory.
CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False, "memory_limit": "900MB"}


def connect(settings: Settings, records: list[Record]) -> duckdb.DuckDBPyConnection:
    connection, holding = open_memory(settings), defaultdict(list)
    for record in records:
        for name in record.tables:
            holding[name].append(record)
    for table in sorted(TABLES.values(), key=lambda table: table.is_view):
        query = table.query if table.is_view else files_query(settings.home, table, holding[table.name])
        # So a table's files are opened only if it is queried.
        connection.execute(f'CREATE VIEW "{table.name}" WITH (DEFER_BINDING) AS {query}')
    return connection


def open_memory(settings: Settings) -> duckdb.DuckDBPyConnection:
    spill = settings.home / f".spill-{secrets.token_hex(4)}"
    return quiet(duckdb.connect(config={**CONFIG, "threads": settings.workers, "temp_directory": str(spill)}))


def quiet(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Each cursor has this setting for itself."""
    connection.execute("SET enable_progress_bar = false")
    return connection


def read_once(connection: duckdb.DuckDBPyConnection, *tables: str) -> None:
    """Hides their views behind copies in memory. Each query of a view opens a file for every volume."""
    for name in tables:
        connection.execute(f"CREATE TEMP TABLE {name} AS FROM {name}")


def files_query(home: Path, table: Table, records: Iterable[Record]) -> str:
    """Selects a table's declared columns from the files of `records`. A column that a file lacks is null."""
    files_by_columns = defaultdict(list)
    for record in records:
        if table.name in record.tables:
            path = f"{_pattern(home, record.folder)}/{table.name}.parquet"
            files_by_columns[tuple(record.tables[table.name])].append(literal(path))
    if not files_by_columns:
        return f"SELECT {_select_list(table, ())} WHERE false"
    return " UNION ALL ".join(
        f"SELECT {_select_list(table, present)} FROM read_parquet([{', '.join(files)}], hive_partitioning = false)"
        for present, files in files_by_columns.items()
    )


def literal(text: object) -> str:
    """An SQL string, for the places where DuckDB takes no parameter."""
    return "'" + str(text).replace("'", "''") + "'"


def quoted(name: str) -> str:
    """The name of a column or table, in SQL."""
    return '"' + name.replace('"', '""') + '"'


def exact_sum(values: str) -> str:
    """SQL for a sum that has the same digits in whatever order DuckDB adds it up, as one of decimals has."""
    return f"sum(({values})::DECIMAL(18, 9))::DOUBLE"


@lru_cache(2**15)
def _pattern(home: Path, folder: str) -> str:
    """Building the paths of the whole archive again would take a second for each connection."""
    return glob.escape(str(home / folder))


def _select_list(table: Table, present: tuple[str, ...]) -> str:
    return ", ".join(
        f'"{column.name}"' if column.name in present else f'NULL::{column.type} AS "{column.name}"'
        for column in table.columns
    )
