"""Outputs and their records.

An output is a folder that never changes. Its record, a small JSON file that is renamed into place
last, names that folder and the key of what it was made from.
"""

import json
import os
import re
import secrets
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from frus_threats.errors import FrusError
from frus_threats.settings import Settings
from frus_threats.store.files import delete_old, flush, write_whole
from frus_threats.tables import TABLES

if TYPE_CHECKING:
    import pyarrow as pa
    from duckdb import DuckDBPyConnection
    from filelock import BaseFileLock

FORMAT = 1
NAME = re.compile(r"\w[\w.+-]*(/\w[\w.+-]*)*")
# Long enough for any reader that started before the output was superseded.
GRACE_SECONDS = 24 * 3600
PRUNED = ("outputs/*", "records/**/.*.partial", ".spill-*")


@dataclass(frozen=True)
class Record:
    name: str
    key: str
    folder: str
    written_at: str
    # The columns that each table had when it was written, so that old files outlive a new declaration.
    tables: dict[str, list[str]]
    # Set when all rows are of one volume: publishing then replaces that volume's rows and no others.
    volume: str | None
    # Names of other records, with the keys that they must have for these rows to be shown.
    requires: dict[str, str]
    info: dict[str, Any]


class Store:
    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.load()
        self.home = self.settings.home
        self._format_file = self.home / "format.json"
        if self._format_file.exists() and (found := json.loads(self._format_file.read_bytes())["format"]) > FORMAT:
            raise FrusError(
                f"{self.home} has format {found}, and this release reads up to {FORMAT}. Upgrade frus-threats."
            )

    def record(self, name: str) -> Record | None:
        return _load(self._record_file(name))

    def records(self, prefix: str = "") -> dict[str, Record]:
        """The records under a prefix such as "corpus", by full name."""
        found = (_load(file) for file in sorted((self.home / "records" / prefix).rglob("*.json")))
        return {record.name: record for record in found if record}

    def live(self) -> list[Record]:
        """The records whose rows users see."""
        records = self.records()
        keys = {name: record.key for name, record in records.items()}
        return [record for record in records.values() if record.requires.items() <= keys.items()]

    def is_current(self, name: str, key: str) -> bool:
        record = self.record(name)
        return record is not None and record.key == key

    def stage(
        self,
        name: str,
        key: str,
        tables: Mapping[str, Any] | None = None,
        *,
        files: Mapping[str, bytes | Path] | None = None,
        volume: str | None = None,
        requires: Mapping[str, str] | None = None,
        info: Mapping[str, Any] | None = None,
    ) -> Record:
        """Writes an output that nothing sees until it is committed. Only `tables` are published."""
        from frus_threats.store import parquet

        self._record_file(name)
        relative = f"outputs/{name.replace('/', '~')}~{secrets.token_hex(6)}"
        folder = self.home / relative
        if tables or files:
            folder.mkdir(parents=True)
            try:
                for table, rows in (tables or {}).items():
                    parquet.write(table, rows, folder / f"{table}.parquet")
                for file, content in (files or {}).items():
                    if isinstance(content, Path):
                        shutil.copyfile(content, folder / file)
                    else:
                        (folder / file).write_bytes(content)
                for path in (*folder.iterdir(), folder, folder.parent):
                    flush(path)
            except BaseException:
                shutil.rmtree(folder)
                raise
        columns = {table: TABLES[table].column_names for table in tables or {}}
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return Record(name, key, relative, now, columns, volume, dict(requires or {}), dict(info or {}))

    def commit(self, record: Record) -> Record:
        if not self._format_file.exists():
            write_whole(self._format_file, json.dumps({"format": FORMAT}).encode())
        self._start_grace(record.name)
        write_whole(self._record_file(record.name), json.dumps(asdict(record)).encode())
        return record

    def put(self, name: str, key: str, tables: Mapping[str, Any] | None = None, **options: Any) -> Record:
        """Stages and commits. Takes the options of `stage`."""
        return self.commit(self.stage(name, key, tables, **options))

    def remove(self, name: str) -> None:
        self._start_grace(name)
        self._record_file(name).unlink(missing_ok=True)

    def path(self, record: Record, file: str) -> Path:
        return self.home / record.folder / file

    def read(self, record: Record, table: str, columns: list[str] | None = None) -> "pa.Table":
        import pyarrow.parquet as pq

        with pq.ParquetFile(self.path(record, f"{table}.parquet")) as file:
            return file.read(columns)

    def connect(self, records: list[Record] | None = None) -> "DuckDBPyConnection":
        """An in-memory DuckDB in which each declared table is a view of the live files, or of `records`."""
        from frus_threats.store import query

        return query.connect(self.home, self.live() if records is None else records)

    def lock(self, name: str) -> "BaseFileLock":
        """A lock across processes, which the system frees when its holder dies."""
        from filelock import FileLock

        return FileLock(self.home / "locks" / f"{name.replace('/', '~')}.lock")

    def prune(self) -> int:
        """Deletes the outputs and half-written files that no record has named for a day."""
        named = {self.home / record.folder for record in self.records().values()}
        found = {path for pattern in PRUNED for path in self.home.glob(pattern)}
        return delete_old(found - named, GRACE_SECONDS)

    def _start_grace(self, name: str) -> None:
        if (superseded := self.record(name)) and (self.home / superseded.folder).exists():
            os.utime(self.home / superseded.folder)

    def _record_file(self, name: str) -> Path:
        if not NAME.fullmatch(name):
            raise ValueError(f"{name!r} cannot name a record.")
        return self.home / "records" / f"{name}.json"


def _load(file: Path) -> Record | None:
    try:
        return Record(**json.loads(file.read_bytes()))
    except FileNotFoundError:
        return None
