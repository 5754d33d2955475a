"""A journal as a file: connecting to it, and bringing it to the newest format."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.labels.coders import fold_name

# The format's number is that of the last file applied. A released file never changes: add another.
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("[0-9][0-9][0-9]_*.sql"))
WAIT_SECONDS = 60

Journal = sqlite3.Connection


@contextmanager
def connect(path: Path | None = None) -> Iterator[Journal]:
    """Connects to a file or, with no path, to an empty database in memory."""
    target = f"{path.absolute().as_uri()}?mode=rw" if path else ":memory:"
    with closing(sqlite3.connect(target, timeout=WAIT_SECONDS, isolation_level=None, uri=True)) as journal:
        journal.row_factory = sqlite3.Row
        journal.execute("PRAGMA synchronous = EXTRA")
        if (found := format_of(journal)) > len(MIGRATIONS):
            raise FrusError(
                f"{path} has format {found}, and this release reads up to {len(MIGRATIONS)}. Upgrade frus-threats."
            )
        # SQLite notices a missing page, but reads zeros for the missing end of one.
        if path and path.stat().st_size % journal.execute("PRAGMA page_size").fetchone()[0]:
            raise sqlite3.DatabaseError("the file is cut short")
        yield journal


@contextmanager
def copy_in_memory(path: Path | None = None) -> Iterator[Journal]:
    """A sound copy in the newest format, which leaves the file as it is. With no path, an empty journal."""
    with connect() as copy:
        if path:
            with connect(path) as original:
                original.backup(copy)
            if not format_of(copy):
                raise sqlite3.DatabaseError("it is empty, or another kind of database")
            check_sound(copy)
        migrate(copy)
        yield copy


def format_of(journal: Journal) -> int:
    return journal.execute("PRAGMA user_version").fetchone()[0]


def check_sound(journal: Journal) -> None:
    if journal.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DatabaseError("the file is damaged")


def migrate(journal: Journal) -> None:
    """Applies each missing migration in a transaction of its own, so that a kill leaves one format or the next."""
    journal.create_function("fold_name", 1, fold_name, deterministic=True)
    for number, file in enumerate(MIGRATIONS, 1):
        if format_of(journal) >= number:
            continue
        with journal:
            journal.execute("BEGIN IMMEDIATE")
            # Another process may have applied it while this one waited.
            if format_of(journal) < number:
                for statement in _statements(file.read_text(encoding="utf-8")):
                    journal.execute(statement)
                journal.execute(f"PRAGMA user_version = {number}")


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit first, and so give up the lock."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
