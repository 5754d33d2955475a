"""Dated copies of the journal. The newest follows each write, and so also shows what the journal had."""

import re
import sqlite3
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from frus_threats.labels.inventory import Inventory, inventory, losses
from frus_threats.labels.journal_file import Journal, check_sound, connect, format_of
from frus_threats.store import Store, write_whole

BACKUPS_KEPT = 7
# Numbered, since a clock can be wrong and a day can have several.
NAME = re.compile(r"journal-(\d+)-(\d{4}-\d\d-\d\d)\.sqlite")
LOCK = "label_backups"


class Backup(NamedTuple):
    path: Path
    format: int
    inventory: Inventory


def backup_folder(store: Store) -> Path:
    """Not in the journal's folder, which may be deleted or put back whole."""
    return store.home / "label-backups"


def dated_backups(store: Store) -> list[Path]:
    """Newest first."""
    found = [path for path in backup_folder(store).glob("journal-*") if NAME.fullmatch(path.name)]
    return sorted(found, key=_number, reverse=True)


def read_backup(path: Path) -> Backup | None:
    """None if it is damaged."""
    with suppress(sqlite3.DatabaseError, FileNotFoundError), connect(path) as copy:
        copy.execute("BEGIN")
        return Backup(path, format_of(copy), inventory(copy)) if format_of(copy) else None
    return None


def newest_backup(store: Store) -> Backup | None:
    return next(filter(None, map(read_backup, dated_backups(store))), None)


def back_up(store: Store, journal: Journal) -> None:
    """Adds the journal's new rows to today's backup, or starts one. Call it outside a transaction."""
    with store.lock(LOCK):
        newest = newest_backup(store)
        if newest and losses(journal, newest.inventory):
            return
        if newest and newest.format == format_of(journal) and newest.path.stem.endswith(_today()):
            with suppress(sqlite3.DatabaseError):
                if _extend(newest, journal):
                    return
        start_backup(store, journal)


def start_backup(store: Store, journal: Journal) -> None:
    """Makes the journal as it is the newest backup, and deletes the oldest. The caller holds the lock."""
    older = dated_backups(store)
    number = _number(older[0]) + 1 if older else 1
    write_copy(journal, backup_folder(store) / f"journal-{number:04}-{_today()}.sqlite")
    for path in older[BACKUPS_KEPT - 1 :]:
        path.unlink()


def write_copy(journal: Journal, path: Path) -> None:
    check_sound(journal)
    write_whole(path, journal.serialize())


def aside_path(store: Store, what: str) -> Path:
    """A new name for a copy that is never deleted."""
    return backup_folder(store) / f"{what}-{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}.sqlite"


def _extend(backup: Backup, journal: Journal) -> bool:
    """Costs what the new rows cost, so that each answer can be backed up. False if the backup is not the start."""
    journal.execute("ATTACH ? AS backup", [f"{backup.path.absolute().as_uri()}?mode=rw"])
    try:
        with journal:
            journal.execute("BEGIN")
            for table in ("answers", "constructs"):
                last = f"SELECT * FROM backup.{table} WHERE id = (SELECT max(id) FROM backup.{table})"
                same_id = f"SELECT * FROM main.{table} WHERE id = (SELECT max(id) FROM backup.{table})"
                if journal.execute(last).fetchall() != journal.execute(same_id).fetchall():
                    return False
            renamed = "SELECT id, name FROM backup.constructs EXCEPT SELECT id, name FROM main.constructs"
            if journal.execute(renamed).fetchall():
                return False
            for (table,) in journal.execute("SELECT name FROM main.sqlite_master WHERE type = 'table'").fetchall():
                behind = f'SELECT (SELECT count(*) FROM main."{table}") > (SELECT count(*) FROM backup."{table}")'
                new = "id > (SELECT coalesce(max(id), 0) FROM backup.answers)" if table == "answers" else "true"
                if journal.execute(behind).fetchone()[0]:
                    journal.execute(f'INSERT OR IGNORE INTO backup."{table}" SELECT * FROM main."{table}" WHERE {new}')
        return True
    finally:
        journal.execute("DETACH backup")


def _number(path: Path) -> int:
    return int(path.name.split("-")[1])


def _today() -> str:
    return f"{datetime.now(UTC):%Y-%m-%d}"
