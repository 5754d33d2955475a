"""Outputs and their records.

An output is a folder that never changes. Its record is renamed into place last, so it is seen whole or not at all.
"""

import json
import os
import re
import secrets
import shutil
from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from frus_threats.errors import FrusError
from frus_threats.files import checksum, delete_old, flush, named_like, write_whole
from frus_threats.home_format import mark_format
from frus_threats.settings import Settings
from frus_threats.store.listing import records_under
from frus_threats.store.record import Record
from frus_threats.tables import TABLES

if TYPE_CHECKING:
    import pyarrow as pa
    from duckdb import DuckDBPyConnection
    from filelock import BaseFileLock

NAME = re.compile(r"\w[\w.+-]*(/\w[\w.+-]*)*")
# Long enough for any reader that started before the output was superseded.
GRACE_SECONDS = 24 * 3600
# What a damaged record is renamed to.
SET_ASIDE = ".damaged"
# The records that no step can make again, by the first part of their name.
IRREPLACEABLE = {"results", "models", "classifiers", "encoders", "chosen", "in_use", "refreshes"}


class Damaged(FrusError):
    """A file of the store is not as it was written."""

    def __init__(self, file: Path, record_file: Path, name: str) -> None:
        super().__init__(file, record_file, name)
        self.file, self.record_file = file, record_file
        self.can_be_rebuilt = name.partition("/")[0] not in IRREPLACEABLE

    def __str__(self) -> str:
        if self.can_be_rebuilt:
            return f"{self.file} is damaged or missing. The next run rebuilds it."
        return (
            f"{self.file} is damaged or missing, and cannot be rebuilt. "
            f"Restore it from a backup, or delete {self.record_file} to go on without it."
        )


class Store:
    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.load()
        self.home = self.settings.home

    def record(self, name: str) -> Record | None:
        file = self.record_file(name)
        try:
            return Record(**json.loads(file.read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError) as error:
            # With no output, it is a file of the user's own, or a mere note that the next run writes again.
            if name != "chosen" and not any(self.home.glob(f"{_output_prefix(name)}*")):
                return None
            raise Damaged(file, file, name) from error

    def names(self, prefix: str = "", suffix: str = ".json") -> list[str]:
        root = self.home / "records"
        found = (
            str(file).removeprefix(f"{root}/").removesuffix(suffix) for file in (root / prefix).rglob(f"*{suffix}")
        )
        return sorted(filter(NAME.fullmatch, found))

    def records(self, prefix: str = "") -> dict[str, Record]:
        """The records under a prefix such as "corpus", by full name."""
        found = records_under(
            self.home / "records" / prefix,
            prefix and f"{prefix}/",
            lambda name: self.record(name) if NAME.fullmatch(name) else None,
        )
        return {name: found[name] for name in sorted(found)}

    def live(self, supposing: Mapping[str, str] | None = None) -> list[Record]:
        """The records whose rows users see, or would see if some records had the keys in `supposing`."""
        records = self.records()
        keys = {name: record.key for name, record in records.items()} | dict(supposing or {})
        return [record for record in records.values() if record.requires.items() <= keys.items()]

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
        made_from: str = "",
    ) -> Record:
        """Writes an output that nothing sees until it is committed. Only `tables` are published."""
        from frus_threats.store import parquet

        self.record_file(name)
        relative = _output_prefix(name) + secrets.token_hex(6)
        folder, checksums = self.home / relative, {}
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
                checksums = {path.name: checksum(path) for path in sorted(folder.iterdir())}
                for path in (*folder.iterdir(), folder, folder.parent):
                    flush(path)
            except BaseException:
                shutil.rmtree(folder)
                raise
        columns = {table: TABLES[table].column_names for table in tables or {}}
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        return Record(
            name, key, relative, now, columns, volume, dict(requires or {}), dict(info or {}), made_from, checksums
        )

    def commit(self, record: Record) -> Record:
        mark_format(self.home)
        self._start_grace(record.name)
        write_whole(self.record_file(record.name), json.dumps(asdict(record)).encode())
        return record

    def put(self, name: str, key: str, tables: Mapping[str, Any] | None = None, **options: Any) -> Record:
        """Stages and commits. Takes the options of `stage`."""
        return self.commit(self.stage(name, key, tables, **options))

    def remove(self, name: str) -> None:
        self._start_grace(name)
        self.record_file(name).unlink(missing_ok=True)

    def path(self, record: Record, file: str) -> Path:
        return self.home / record.folder / file

    def read(self, record: Record, table: str, columns: list[str] | None = None) -> pa.Table:
        from frus_threats.store import parquet

        return parquet.read(table, self.path(record, f"{table}.parquet"), columns)

    def connect(self, records: list[Record] | None = None) -> DuckDBPyConnection:
        """An in-memory DuckDB in which each declared table is a view of the live files, or of `records`."""
        from frus_threats.store import query

        return query.connect(self.settings, self.live() if records is None else records)

    def lock(self, name: str) -> BaseFileLock:
        """A lock across processes, which the system frees when its holder dies."""
        from filelock import FileLock

        return FileLock(self.home / "locks" / f"{name.replace('/', '~')}.lock")

    def prune(self) -> int:
        """Deletes the outputs and half-written files that no record has named for a day."""
        found = named_like(self.home / "outputs", r"\w[\w.+~-]*~[0-9a-f]{12}", "*/")
        found |= named_like(self.home / "records", r"\..+\.json\.[0-9a-f]{8}\.partial", "**/.*")
        found |= named_like(self.home, r"\.spill-[0-9a-f]{8}")
        return delete_old(found - {self.home / record.folder for record in self.records().values()}, GRACE_SECONDS)

    def record_file(self, name: str) -> Path:
        if not NAME.fullmatch(name):
            raise ValueError(f"{name!r} cannot name a record.")
        return self.home / f"records/{name}.json"

    def _start_grace(self, name: str) -> None:
        if (superseded := self.record(name)) and (self.home / superseded.folder).exists():
            os.utime(self.home / superseded.folder)


def _output_prefix(name: str) -> str:
    return f"outputs/{name.replace('/', '~')}~"
