"""Publishing: making frus.duckdb hold the rows of the live records."""

import logging
import time
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from frus_threats.errors import FrusError
from frus_threats.publishing.database import DatabaseHeld, edited_copy, open_read_only, stamp
from frus_threats.publishing.ledger import OUR_SCHEMA, Contents, Ledger, read_contents, write_ledger
from frus_threats.publishing.refreshes import gather_notes
from frus_threats.publishing.status import LOG, rows_key
from frus_threats.settings import DEMO_NOTICE
from frus_threats.steps import Outcome
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import PUBLISHED, PublishedInfo
from frus_threats.store.query import files_query, literal
from frus_threats.tables import TABLES, tables_named_in
from frus_threats.tables.declare import Table

log = logging.getLogger(__name__)

COPIED_FOR_LOG_BYTES = 1_000_000_000


def publish(store: Store, wait_seconds: float = 0, log_alone: bool = True) -> Outcome:
    """Raises DatabaseHeld if a writer still has the file after `wait_seconds`.

    New lines in the log of refreshes are worth a copy of the database only with `log_alone`, and while it is small.
    """
    database = store.settings.database
    is_large = database.exists() and database.stat().st_size > COPIED_FOR_LOG_BYTES
    deadline, told = time.monotonic() + wait_seconds, False
    while True:
        try:
            with store.lock("publish"):
                if log_alone:
                    gather_notes(store)
                return _publish(store, set() if log_alone and not is_large else {LOG})
        except DatabaseHeld as held:
            if time.monotonic() >= deadline:
                raise
            if not told:
                log.warning(f"Publishing waits: {held}")
            told = True
            time.sleep(1)


def _publish(store: Store, can_wait: set[str]) -> Outcome:
    database, records, before = store.settings.database, store.live(), PUBLISHED.get(store)
    key, last = rows_key(records), before.info if before else PublishedInfo(waiting=None, notices=[], stamp=[])

    def contents(connection: duckdb.DuckDBPyConnection) -> tuple[Contents, Ledger]:
        found = read_contents(connection, store.home, compare_rows=stamp(database) != last["stamp"])
        return found, _wanted(records, found.taken)

    try:
        if database.exists():
            with open_read_only(database) as connection:
                found, wanted = contents(connection)
                if all(found.ledger.get(name) == wanted.get(name) for name in {*found.ours, *wanted} - can_wait):
                    # A table that can wait may have been edited, and must be looked at again.
                    checked = stamp(database) if found.ledger.keys() == wanted.keys() else []
                    _note(store, key, PublishedInfo(waiting=None, notices=last["notices"], stamp=checked))
                    return Outcome("unchanged")
        with edited_copy(store.settings) as connection:
            found, wanted = contents(connection)
            notices = [_keep_edits(connection, found, name) for name in sorted(found.edited)]
            changed = _bring_up_to_date(connection, store, records, found, wanted)
    except DatabaseHeld as held:
        if before and before.key == key:
            return Outcome("unchanged")
        _note(store, before.key if before else "", {**last, "waiting": str(held)})
        raise
    except duckdb.Error as error:
        raise FrusError(f"Could not publish, and {database} is as it was: {error}") from error
    notices += [
        f"Your own {name} has a name that we need, so ours is {OUR_SCHEMA}.{name}." for name in sorted(found.taken)
    ]
    _note(store, key, PublishedInfo(waiting=None, notices=notices, stamp=stamp(database)))
    return Outcome("done", " ".join([f"published {changed} changed tables{'.' * bool(notices)}", *notices]))


def _wanted(records: list[Record], taken: set[str]) -> Ledger:
    return {
        name: (
            digest(table.meaning, [column[:3] for column in table.columns], _query(table, taken), name in taken),
            {record.folder: record.volume for record in records if name in record.tables},
        )
        for name, table in TABLES.items()
    }


def _keep_edits(connection: duckdb.DuckDBPyConnection, found: Contents, name: str) -> str:
    copy = f"{name}_edited_{datetime.now(UTC):%Y%m%d_%H%M%S}"
    connection.execute(f'CREATE TABLE "{copy}" AS FROM {found.ours[name].sql_name}')
    return f"Your changes to {name} are now in the table {copy}, and {name} is rebuilt."


def _bring_up_to_date(
    connection: duckdb.DuckDBPyConnection, store: Store, records: list[Record], found: Contents, wanted: Ledger
) -> int:
    connection.execute(f"CREATE SCHEMA IF NOT EXISTS {OUR_SCHEMA}")
    kept = {name: entry for name, entry in found.ledger.items() if name in wanted and wanted[name][0] == entry[0]}
    for name in found.ours.keys() - kept.keys():
        connection.execute(f"DROP {found.ours[name].kind} {found.ours[name].sql_name}")
    changed = [table for name, table in TABLES.items() if kept.get(name) != wanted[name]]
    for table in sorted(changed, key=lambda table: table.is_view):
        sql_name = f'{OUR_SCHEMA if table.name in found.taken else "main"}."{table.name}"'
        if table.name not in kept:
            _create(connection, table, sql_name, found.taken, DEMO_NOTICE if store.settings.demo else "")
        held = kept[table.name][1] if table.name in kept else {}
        if differing := {volume for _, volume in held.items() ^ wanted[table.name][1].items()}:
            _replace_rows(connection, store.home, table, sql_name, records, differing)
    write_ledger(connection, wanted)
    return len(changed)


def _replace_rows(
    connection: duckdb.DuckDBPyConnection,
    home: Path,
    table: Table,
    sql_name: str,
    records: list[Record],
    volumes: set[str | None],
) -> None:
    """Replaces the rows of these volumes, or all rows if the table is not kept by volume."""
    holders = [record for record in records if table.name in record.tables]
    if None in volumes or "volume" not in table.column_names or any(record.volume is None for record in holders):
        connection.execute(f"DELETE FROM {sql_name}")
    else:
        connection.execute(f"DELETE FROM {sql_name} WHERE volume IN ({', '.join(map(literal, volumes))})")
        holders = [record for record in holders if record.volume in volumes]
    connection.execute(f"INSERT INTO {sql_name} BY NAME {files_query(home, table, holders)}")


def _create(connection: duckdb.DuckDBPyConnection, table: Table, sql_name: str, taken: set[str], notice: str) -> None:
    kind, columns = "VIEW" if table.is_view else "TABLE", (f'"{each.name}" {each.type}' for each in table.columns)
    body = f"AS {_query(table, taken)}" if table.is_view else f"({', '.join(columns)})"
    connection.execute(f"CREATE {kind} {sql_name} {body}")
    connection.execute(f"COMMENT ON {kind} {sql_name} IS {literal(f'{table.meaning} {notice}'.strip())}")
    for column in table.columns:
        connection.execute(f'COMMENT ON COLUMN {sql_name}."{column.name}" IS {literal(column.meaning)}')


def _query(table: Table, taken: set[str]) -> str:
    """A view reads our tables, wherever they had to go."""
    moved = ", ".join(f"{name} AS (FROM {OUR_SCHEMA}.{name})" for name in sorted(taken & tables_named_in(table.query)))
    return f"WITH {moved} FROM (\n{table.query}\n)" if moved else table.query


def _note(store: Store, key: str, info: PublishedInfo) -> None:
    """Tells `status` and the pages, which never open the database."""
    before = PUBLISHED.get(store)
    if not before or (before.key, before.info) != (key, info):
        store.put(PUBLISHED.name(), key, info=info)
