"""The live records at one moment, for a long-running reader that must answer in milliseconds."""

import os
import threading
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from frus_threats.settings import Settings
from frus_threats.store import query
from frus_threats.store.record import Record
from frus_threats.store.store import Store
from frus_threats.tables import TABLES, tables_named_in


class Snapshot:
    """Copies each table into memory when a query first names it, so it is for tables of documents or smaller."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.records = {record.name: record for record in store.live()}
        self._connection = query.open_memory(store.settings)
        self._remembered: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def remember[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computes a value once for this snapshot."""
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._remembered:
                self._remembered[key] = compute()
            return self._remembered[key]

    def table(self, sql: str, parameters: Sequence[object] = ()) -> pa.Table:
        self._load_tables_of(sql)
        with self._connection.cursor() as cursor:
            return cursor.sql(sql, params=parameters).to_arrow_table()

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[dict[str, Any]]:
        return self.table(sql, parameters).to_pylist()

    def column(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return self.table(sql, parameters).column(0).to_pylist()

    def holding(self, table: str, volume: str) -> list[Record]:
        """The records that hold a volume's rows of a table."""

        def by_volume() -> dict[str | None, list[Record]]:
            found: dict[str | None, list[Record]] = {}
            for record in self.records.values():
                if table in record.tables:
                    found.setdefault(record.volume, []).append(record)
            return found

        return self.remember(("holding", table), by_volume).get(volume, [])

    def _load_tables_of(self, sql: str) -> None:
        for name in tables_named_in(sql):
            self.remember(("table", name), partial(self._load, name))

    def _load(self, name: str) -> None:
        table = TABLES[name]
        if table.is_view:
            self._load_tables_of(select := table.query)
        else:
            select = query.files_query(self.store.home, table, self.records.values())
        with self._connection.cursor() as cursor:
            cursor.execute(f'CREATE TABLE "{name}" AS {select}')


class Snapshots:
    """Hands out the same snapshot until a record changes."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._lock = threading.Lock()
        self._latest: tuple[list[int], Snapshot] | None = None

    def current(self) -> Snapshot:
        with self._lock:
            stamp = _stamp(self.store.home / "records")
            if self._latest is None or self._latest[0] != stamp:
                self._latest = stamp, Snapshot(self.store)
            return self._latest[1]


def current_snapshot(store: Store) -> Snapshot:
    """The pages and the queues share one, and so read each table once."""
    return _snapshots_of(store.settings).current()


@lru_cache(maxsize=1)
def _snapshots_of(settings: Settings) -> Snapshots:
    return Snapshots(Store(settings))


def _stamp(folder: str | Path) -> list[int]:
    """Records are only renamed into place. Inodes catch two changes within one tick of the folder's clock."""
    try:
        stamp = [Path(folder).stat().st_mtime_ns]
        with os.scandir(folder) as entries:
            for entry in entries:
                stamp += _stamp(entry.path) if entry.is_dir() else [entry.inode()]
    except FileNotFoundError:
        return []
    return stamp
