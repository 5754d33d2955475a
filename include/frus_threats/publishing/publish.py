"""Publishing: making frus.duckdb hold the rows of the live records."""

import json
import logging
import time

import duckdb

from frus_threats.errors import FrusError
from frus_threats.publishing.database import DatabaseHeld, edited_copy, open_read_only
from frus_threats.publishing.status import LOG, PUBLISHED, rows_key
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Record, Store, digest
from frus_threats.store.query import files_query, literal, view_query
from frus_threats.tables import TABLES
from frus_threats.tables.declare import Table

log = logging.getLogger(__name__)

COPIED_FOR_LOG_BYTES = 1_000_000_000
# The ledger is inside the database, so that it is right for whichever copy a user puts back.
LEDGER = "frus_threats.published"
# For each table, a hash of its declaration, and the volume (or null) of each output that it holds.
Ledger = dict[str, tuple[str, dict[str, str | None]]]


def publish(store: Store, wait_seconds: float = 0, log_alone: bool = True) -> str:
    """Raises DatabaseHeld if a writer still has the file after `wait_seconds`.

    New lines in the log of refreshes are worth a copy of the database only with `log_alone`, and while it is small.
    """
    database = store.settings.database
    log_alone = log_alone and not (database.exists() and database.stat().st_size > COPIED_FOR_LOG_BYTES)
    deadline, told = time.monotonic() + wait_seconds, False
    while True:
        try:
            with store.lock("publish"):
                return _publish(store, set() if log_alone else {LOG})
        except DatabaseHeld as held:
            if time.monotonic() >= deadline:
                raise
            if not told:
                log.warning(f"Publishing waits: {held}")
            told = True
            time.sleep(1)


def _publish(store: Store, can_wait: set[str]) -> str:
    database, records = store.settings.database, store.live()
    wanted: Ledger = {
        name: (_declaration(table), {record.folder: record.volume for record in records if name in record.tables})
        for name, table in TABLES.items()
    }
    key = rows_key(records)
    try:
        if database.exists():
            with open_read_only(database) as connection:
                present = _read_ledger(connection)
            if all(present.get(name) == wanted.get(name) for name in {*present, *wanted} - can_wait):
                _note(store, key)
                return "unchanged"
        with edited_copy(database) as connection:
            changed = _bring_up_to_date(connection, store, records, wanted)
    except DatabaseHeld as held:
        before = store.record(PUBLISHED)
        if before and before.key == key:
            return "unchanged"
        _note(store, before.key if before else "", waiting=str(held))
        raise
    except duckdb.Error as error:
        raise FrusError(f"Could not publish, and {database} is as it was: {error}") from error
    _note(store, key)
    return f"published {changed} changed tables"


def _bring_up_to_date(
    connection: duckdb.DuckDBPyConnection, store: Store, records: list[Record], wanted: Ledger
) -> int:
    present, existing = _read_ledger(connection), _existing(connection)
    if taken := sorted((existing.keys() & TABLES.keys()) - present.keys()):
        raise FrusError(f"Your own {', '.join(taken)} in frus.duckdb has a name that is needed. Rename it.")
    for name, (declaration, _) in present.items():
        if name not in wanted or wanted[name][0] != declaration:
            connection.execute(f'DROP {existing.pop(name)} "{name}"')
    changed = [table for name, table in TABLES.items() if present.get(name) != wanted[name]]
    for table in sorted(changed, key=lambda table: table.is_view):
        held = present[table.name][1] if table.name in existing else {}
        if table.name not in existing:
            _create(connection, table, DEMO_NOTICE if store.settings.demo else "")
        if not table.is_view:
            differing = {volume for _, volume in held.items() ^ wanted[table.name][1].items()}
            _replace_rows(connection, store, table, records, differing)
    connection.execute("CREATE SCHEMA IF NOT EXISTS frus_threats")
    connection.execute(f"CREATE OR REPLACE TABLE {LEDGER} AS SELECT {literal(json.dumps(wanted))} AS ledger")
    return len(changed)


def _replace_rows(
    connection: duckdb.DuckDBPyConnection, store: Store, table: Table, records: list[Record], volumes: set[str | None]
) -> None:
    """Replaces the rows of these volumes, or all rows if the table is not kept by volume."""
    holders = [record for record in records if table.name in record.tables]
    if not volumes:
        return
    if None in volumes or "volume" not in table.column_names or any(record.volume is None for record in holders):
        connection.execute(f'DELETE FROM "{table.name}"')
    else:
        connection.execute(f'DELETE FROM "{table.name}" WHERE volume IN ({", ".join(map(literal, volumes))})')
        holders = [record for record in holders if record.volume in volumes]
    connection.execute(f'INSERT INTO "{table.name}" BY NAME {files_query(store.home, table, holders)}')


def _create(connection: duckdb.DuckDBPyConnection, table: Table, notice: str) -> None:
    if table.is_view:
        connection.execute(f'CREATE VIEW "{table.name}" AS {view_query(table)}')
    else:
        columns = ", ".join(f'"{column.name}" {column.type}' for column in table.columns)
        connection.execute(f'CREATE TABLE "{table.name}" ({columns})')
    comment = literal(f"{table.meaning} {notice}".strip())
    connection.execute(f'COMMENT ON {"VIEW" if table.is_view else "TABLE"} "{table.name}" IS {comment}')
    for column in table.columns:
        connection.execute(f'COMMENT ON COLUMN "{table.name}"."{column.name}" IS {literal(column.meaning)}')


def _declaration(table: Table) -> str:
    return digest(table.meaning, table.columns, view_query(table) if table.is_view else None)


def _existing(connection: duckdb.DuckDBPyConnection, schema: str = "main") -> dict[str, str]:
    rows = connection.execute(
        "SELECT lower(table_name), if(table_type = 'VIEW', 'VIEW', 'TABLE') FROM information_schema.tables "
        f"WHERE table_catalog = current_database() AND table_schema = {literal(schema)}"
    )
    return dict(rows.fetchall())


def _read_ledger(connection: duckdb.DuckDBPyConnection) -> Ledger:
    """What was published, less the tables that a user has dropped since."""
    if not _existing(connection, "frus_threats"):
        return {}
    [(ledger,)] = connection.execute(f"FROM {LEDGER}").fetchall()
    existing = _existing(connection)
    return {name: tuple(entry) for name, entry in json.loads(ledger).items() if name in existing}


def _note(store: Store, key: str, waiting: str | None = None) -> None:
    """Tells `status` and the pages, which never open the database."""
    before = store.record(PUBLISHED)
    if not before or (before.key, before.info["waiting"]) != (key, waiting):
        store.put(PUBLISHED, key, info={"waiting": waiting})
