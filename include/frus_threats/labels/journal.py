"""The one file that cannot be rebuilt: users' answers, draws and constructs, in SQLite.

It lies outside `outputs/`, so nothing prunes it.
"""

import secrets
import sqlite3
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from frus_threats.errors import FrusError
from frus_threats.labels.backups import LOCK, back_up, backup_folder, newest_backup, write_copy
from frus_threats.labels.coders import enrol
from frus_threats.labels.construct_events import present_names
from frus_threats.labels.inventory import Inventory, inventory, losses
from frus_threats.labels.journal_file import MIGRATIONS, Journal, connect, copy_in_memory, format_of, migrate
from frus_threats.labels.last_refresh import refreshed_inventory
from frus_threats.store import Store

KEY = ["volume", "document", "fingerprint"]
REMEDY = "Get it back with `frus-threats labels restore`, or go on without it with `frus-threats labels accept-loss`."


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
    codebook_version: str | None = None
    # A JSON object, for a label that is not yes or no.
    fields: str | None = None


def journal_path(store: Store) -> Path:
    return store.home / "labels" / "journal.sqlite"


@contextmanager
def open_journal(store: Store, *, write: bool = False) -> Iterator[Journal]:
    """One transaction, which is on disk when the block ends. Keep it short: readers and a writer take turns.

    Refuses a journal that has less than it had.
    """
    path = journal_path(store)
    # Read first: a backup is written after the journal, so it is then never ahead of it.
    backup = newest_backup(store)
    had = backup.inventory if backup else refreshed_inventory(store)
    try:
        with ExitStack() as stack:
            journal = _checked_and_migrated(store, stack, had, write)
            changes = journal.total_changes
            journal.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield journal
            journal.execute("COMMIT")
            if journal.total_changes > changes or inventory(journal) != (had if backup else {}):
                _back_up_or_warn(store, journal)
    except sqlite3.DatabaseError as error:
        # Its subclasses are for a lock, a full disk or a bad statement.
        remedy = f" {REMEDY}" if type(error) is sqlite3.DatabaseError else ""
        raise FrusError(f"The labels in {path} cannot be {'written' if write else 'read'}: {error}.{remedy}") from error


def add_answers(journal: Journal, answers: Iterable[Answer]) -> None:
    rows = [{**answer._asdict(), "uid": secrets.token_hex(8)} for answer in answers]
    names = {coder: enrol(journal, coder) for coder in dict.fromkeys(row["coder"] for row in rows)}
    # The construct may have been renamed since the coder was asked.
    renamed, columns = present_names(journal), [*Answer._fields, "uid"]
    journal.executemany(
        f"INSERT INTO answers ({', '.join(columns)}, not_before) VALUES (:{', :'.join(columns)}, "
        "(SELECT max(max(given_at, coalesce(not_before, ''))) FROM answers "
        "WHERE construct = :construct AND fingerprint = :fingerprint))",
        (
            row | {"coder": names[row["coder"]], "construct": renamed.get(row["construct"], row["construct"])}
            for row in rows
        ),
    )


def answers_since_refresh(store: Store) -> int:
    """Those that no table has yet."""
    refreshed = refreshed_inventory(store).get("answers")
    with open_journal(store) as journal:
        return journal.execute("SELECT count(*) FROM answers").fetchone()[0] - (refreshed.rows if refreshed else 0)


def select(journal: Journal, query: str, parameters: Sequence[object] = ()) -> pd.DataFrame:
    cursor = journal.execute(query, parameters)
    rows = pd.DataFrame(map(tuple, cursor), columns=[column[0] for column in cursor.description], dtype=object)
    return rows.astype({column: _dtype(column) for column in rows.columns})


def version(journal: Journal) -> list[object]:
    """Changes with every write, and tells one journal from another of the same length."""
    others = journal.execute("SELECT (SELECT count(*) FROM homes), (SELECT count(*) FROM construct_events)").fetchone()
    return [*others, *([table, stock.rows, *stock.last] for table, stock in inventory(journal).items())]


def _checked_and_migrated(store: Store, stack: ExitStack, had: Inventory, write: bool) -> Journal:
    path = journal_path(store)
    if not path.exists():
        if had:
            raise FrusError(f"{path} is missing, and this home has had labels. {REMEDY}")
        if not write:
            return stack.enter_context(copy_in_memory())
        # It appears whole, so that an empty file always means a loss.
        with store.lock(LOCK), copy_in_memory() as empty:
            if not path.exists():
                write_copy(empty, path)
    journal = stack.enter_context(connect(path))
    if lost := losses(journal, had):
        raise FrusError(f"{path} has less than it had: it holds {', '.join(lost)}. {REMEDY}")
    if not (found := format_of(journal)):
        raise FrusError(f"{path} has been emptied, or is no journal. {REMEDY}")
    if found < len(MIGRATIONS):
        try:
            _keep_old_format(store, journal, found)
            migrate(journal)
        except OSError, sqlite3.OperationalError:
            if write:
                raise
            # A home that cannot be written can still be read.
            return stack.enter_context(copy_in_memory(path))
    return journal


def _keep_old_format(store: Store, journal: Journal, found: int) -> None:
    with journal:
        journal.execute("BEGIN")
        if inventory(journal) and format_of(journal) == found:
            write_copy(journal, backup_folder(store) / f"format-{found}.sqlite")


def _back_up_or_warn(store: Store, journal: Journal) -> None:
    """The answer is on disk by now, so it must not be reported as failed."""
    try:
        back_up(store, journal)
    except (OSError, sqlite3.OperationalError) as error:
        warnings.warn(f"The labels cannot be backed up in {backup_folder(store)}: {error}.", stacklevel=1)


def _dtype(column: str) -> str:
    if column.endswith("_at"):
        return "datetime64[us]"
    if column == "superseded":
        return "bool"
    return "Int64" if column in ("id", "value", "rank", "sentences", "seed") else "str"
