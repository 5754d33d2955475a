"""Opening frus.duckdb, and replacing it without losing a user's writes."""

import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from frus_threats.errors import FrusError
from frus_threats.files import put_in_place
from frus_threats.settings import Settings
from frus_threats.store import Store
from frus_threats.store.datasets import CORPUS
from frus_threats.store.query import CONFIG, literal, open_memory

# DuckDB 1.x clients cannot open the default format of 2.0.
STORAGE_VERSION = "v1.2.0"
EMPTY_FILE_BYTES = 3 * 4096


class DatabaseHeld(FrusError):
    """Another process has the database open for writing."""


def open_read_only(database: Path, config: dict[str, Any] = CONFIG) -> duckdb.DuckDBPyConnection:
    try:
        return duckdb.connect(database, read_only=True, config={**config})
    except duckdb.ConnectionException as error:
        raise FrusError(f"Cannot open {database}: {error}") from None
    except duckdb.Error as error:
        if "Could not set lock" not in str(error):
            raise FrusError(
                f"Cannot open {database}: {error}\nIf it is damaged, move it away, and `frus-threats publish` "
                "rebuilds our tables. Any tables of your own are in the moved file."
            ) from error
        holder = re.search(r"held in (.+?\(PID \d+\))", str(error))
        raise DatabaseHeld(
            f"{holder[1] if holder else 'Another process'} has {database} open for writing. "
            "Close that connection, or open it with read_only=True."
        ) from error


def open_published(store: Store, config: dict[str, Any] = CONFIG) -> duckdb.DuckDBPyConnection:
    if not store.settings.database.exists():
        remedy = "publish" if CORPUS.all(store) else "run"
        raise FrusError(f"There is no {store.settings.database}. `frus-threats {remedy}` makes it.")
    return open_read_only(store.settings.database, config)


def stamp(database: Path) -> list[int]:
    """Changes with any write."""
    stats = [file.stat() for file in (database, _log_of(database)) if file.exists()]
    return [number for stat in stats for number in (stat.st_size, stat.st_mtime_ns)]


@contextmanager
def edited_copy(settings: Settings) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection to a copy, which replaces the database when the block ends well. One caller at a time."""
    database = settings.database
    copy = database.with_name(f".{database.name}.partial")
    _recover(database, copy)
    existed = database.exists()
    with ExitStack() as held:
        if existed:
            # The shared lock keeps writers out until the rename. POSIX drops it when any descriptor
            # of the file is closed, so the one that is copied from stays open too.
            held.enter_context(open_read_only(database))
            original = held.enter_context(database.open("rb"))
        # A notebook that connects before the first publish makes an empty file, in a format too new for 1.x.
        filled = existed and (database.stat().st_size > EMPTY_FILE_BYTES or _log_of(database).exists())
        try:
            if filled:
                with copy.open("wb") as target:
                    shutil.copyfileobj(original, target, 2**24)
                shutil.copymode(database, copy)
                if _log_of(database).exists():
                    shutil.copyfile(_log_of(database), _log_of(copy))
            with open_memory(settings) as connection:
                options = "" if filled else f"(STORAGE_VERSION '{STORAGE_VERSION}')"
                connection.execute(f"ATTACH {literal(copy)} AS frus {options}; USE frus; BEGIN")
                yield connection
                connection.execute("COMMIT; CHECKPOINT frus")
            if database.exists() and not existed:
                raise DatabaseHeld(f"Another process created {database} meanwhile.")
            # A writer that crashed left its log, which the copy has taken in and must not meet again.
            if _log_of(database).exists():
                _log_of(database).replace(_parked_log(database))
            put_in_place(copy, database)
        finally:
            _recover(database, copy)


def _recover(database: Path, copy: Path) -> None:
    """Undoes a replacement that did not get as far as the rename, and clears up after one that did."""
    parked = _parked_log(database)
    unfinished = copy.exists() and database.exists() and database.stat().st_mtime <= copy.stat().st_mtime
    if parked.exists() and unfinished and not _log_of(database).exists():
        parked.replace(_log_of(database))
    for leftover in (parked, copy, _log_of(copy)):
        leftover.unlink(missing_ok=True)


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _parked_log(database: Path) -> Path:
    return database.with_name(f".{database.name}.parked-wal")
