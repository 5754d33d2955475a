"""A pack is all of a home's labelling in one file. It is a copy of the journal, so any journal or backup is one."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.labels.backups import backup_folder, write_copy
from frus_threats.labels.inventory import described, inventory
from frus_threats.labels.journal import journal_path, open_journal
from frus_threats.labels.journal_file import Journal, copy_in_memory
from frus_threats.store import Store

SIGNATURE = b"SQLite format 3\0"
MAX_BYTES = 1_000_000_000


def write_pack(store: Store, path: Path) -> str:
    if path.resolve() == journal_path(store).resolve() or path.resolve().parent == backup_folder(store).resolve():
        raise FrusError(f"{path} is the journal, or among its backups. Name another file.")
    with open_journal(store) as journal:
        if not (held := inventory(journal)):
            raise FrusError(f"There is nothing to pack: {store.home} has no labels, draws or constructs of its own.")
        write_copy(journal, path)
    return f"Wrote {path} ({described(held)}). In the other home, give it to `frus-threats labels merge`."


def is_pack(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE


@contextmanager
def open_pack(path: Path) -> Iterator[Journal]:
    """A copy in memory, in the newest format. The file stays as it is."""
    if not path.exists():
        raise FrusError(f"There is no file {path}.")
    if not is_pack(path):
        raise FrusError(f"{path} is not a journal, nor a file from `labels pack`. A sheet goes to `labels import`.")
    if path.stat().st_size > MAX_BYTES:
        raise FrusError(f"{path} is larger than {MAX_BYTES // 1_000_000:,} MB.")
    with ExitStack() as stack:
        try:
            pack = stack.enter_context(copy_in_memory(path))
            if not inventory(pack):
                raise FrusError(f"{path} holds no labels, draws or constructs.")
        except sqlite3.DatabaseError as error:
            raise FrusError(f"{path} cannot be read as a journal: {error}.") from error
        yield pack
