"""The one file that cannot be rebuilt: users' answers, draws and constructs, in SQLite.

It lies outside `outputs/`, so nothing prunes it.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from frus_threats.errors import FrusError
from frus_threats.store import Store

SCHEMA = Path(__file__).with_name("journal.sql")
WAIT_SECONDS = 60
KEY = ["volume", "document", "fingerprint"]

Journal = sqlite3.Connection


class SentenceKey(NamedTuple):
    volume: str
    document: str
    fingerprint: str


class Answer(NamedTuple):
    coder: str
    coder_kind: str
    construct: str
    volume: str | None
    document: str | None
    fingerprint: str
    text: str | None
    value: int | None
    queue: str
    draw: str | None


def journal_path(store: Store) -> Path:
    return store.home / "labels" / "journal.sqlite"


@contextmanager
def open_journal(store: Store, *, write: bool = False) -> Iterator[Journal]:
    """One transaction, which is on disk when the block ends. Keep it short: readers and a writer take turns."""
    path = journal_path(store)
    if write:
        path.parent.mkdir(parents=True, exist_ok=True)
    target = path if write or path.exists() else ":memory:"
    try:
        with closing(sqlite3.connect(target, timeout=WAIT_SECONDS, isolation_level=None)) as journal:
            journal.row_factory = sqlite3.Row
            journal.execute("PRAGMA synchronous = EXTRA")
            if not journal.execute("PRAGMA user_version").fetchone()[0]:
                journal.executescript(SCHEMA.read_text(encoding="utf-8"))
            journal.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield journal
            journal.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise FrusError(f"The labels in {path} cannot be {'written' if write else 'read'}: {error}.") from error


def add_answers(journal: Journal, answers: Iterable[Answer]) -> None:
    marks = ", ".join("?" * len(Answer._fields))
    journal.executemany(f"INSERT INTO answers ({', '.join(Answer._fields)}) VALUES ({marks})", answers)


def select(journal: Journal, query: str, parameters: Sequence[object] = ()) -> pd.DataFrame:
    cursor = journal.execute(query, parameters)
    rows = pd.DataFrame(map(tuple, cursor), columns=[column[0] for column in cursor.description], dtype=object)
    return rows.astype({column: _dtype(column) for column in rows.columns})


def version(journal: Journal) -> list[object]:
    """Changes with every write. The time of the last answer tells one journal from another of the same length."""
    tables = ("answers", "undone", "homes", "draws", "constructs")
    last = journal.execute("SELECT given_at FROM answers ORDER BY id DESC LIMIT 1").fetchone()
    return [last and last[0], *(journal.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables)]


def _dtype(column: str) -> str:
    if column.endswith("_at"):
        return "datetime64[us]"
    return "Int64" if column in ("id", "value", "rank", "sentences", "seed") else "str"
