"""Getting a lost journal back, or going on without it. Neither deletes anything."""

import shutil
import sqlite3
from contextlib import ExitStack, suppress
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.labels.backups import (
    LOCK,
    aside_path,
    backup_folder,
    dated_backups,
    read_backup,
    start_backup,
    write_copy,
)
from frus_threats.labels.inventory import Inventory, described, inventory, losses
from frus_threats.labels.journal import journal_path
from frus_threats.labels.journal_file import Journal, copy_in_memory
from frus_threats.labels.last_refresh import refreshed_inventory, salvage
from frus_threats.labels.packs import open_pack
from frus_threats.store import Store


def list_backups(store: Store) -> str:
    dated = dated_backups(store)
    others = sorted(set(backup_folder(store).glob("[!.]*.sqlite")) - set(dated))
    found = {path: read_backup(path) for path in (*dated, *others)}
    lines = [f"{path}  ({described(backup.inventory) if backup else 'unreadable'})" for path, backup in found.items()]
    return "\n".join(lines) or f"There is no backup in {backup_folder(store)}. The first answer makes one."


def restore(store: Store, file: Path | None = None, *, accept_loss: bool = False) -> str:
    """Puts back `file`, or else the newest sound backup, or else what the last refresh kept."""
    with store.lock(LOCK), ExitStack() as stack:
        present = _sound_copy(stack, journal_path(store))
        source, last_copy, had = _last_copy(store, stack)
        if file is None and present and not losses(present, had):
            return f"unchanged: {journal_path(store)} has all that it had ({described(inventory(present))})"
        if file is None and not had and not dated_backups(store):
            raise FrusError(f"There is no backup in {backup_folder(store)}. Name a copy of the journal to restore.")
        if file and not file.exists() and (backup_folder(store) / file).exists():
            file = backup_folder(store) / file
        restored = stack.enter_context(open_pack(file)) if file else last_copy
        lost = losses(restored, had)
        if lost and not accept_loss:
            raise FrusError(
                f"Nothing was restored: {file or source} holds {', '.join(lost)}. Name a fuller copy, or add "
                "--accept-loss. Labels whose draw is lost only train, until a copy that has the draw is merged."
            )
        notes = _replace(store, restored, last_copy if lost and file else None)
        return "\n".join([f"Restored {file or source} ({described(inventory(restored))}).", *notes])


def accept_loss(store: Store) -> str:
    """Goes on with the journal as it is or, if it cannot be read, with an empty one."""
    with store.lock(LOCK), ExitStack() as stack:
        present = _sound_copy(stack, journal_path(store))
        _, last_copy, had = _last_copy(store, stack)
        if not losses(present or last_copy, had) and (present or not (had or journal_path(store).exists())):
            return f"unchanged: {journal_path(store)} has all that it had"
        remaining = present or stack.enter_context(copy_in_memory())
        notes = _replace(store, remaining, last_copy)
        return "\n".join([f"Going on with what is left ({described(inventory(remaining))}).", *notes])


def _sound_copy(stack: ExitStack, path: Path) -> Journal | None:
    with suppress(sqlite3.DatabaseError):
        return stack.enter_context(copy_in_memory(path)) if path.exists() else None
    return None


def _last_copy(store: Store, stack: ExitStack) -> tuple[Path | str, Journal, Inventory]:
    """The fullest copy besides the journal, where it is from, and what the journal is known to have had."""
    readable = list(filter(None, map(read_backup, dated_backups(store))))
    had = readable[0].inventory if readable else refreshed_inventory(store)
    for backup in readable:
        if copy := _sound_copy(stack, backup.path):
            return backup.path, copy, had
    copy = stack.enter_context(copy_in_memory())
    salvage(store, copy)
    # An older copy of the same journal has the draws and the earlier codebooks, which a refresh does not keep.
    if (present := _sound_copy(stack, journal_path(store))) and _uids(present) <= _uids(copy):
        salvage(store, copy := present)
    return "the last refresh's copy", copy, had


def _uids(journal: Journal) -> set[str]:
    return {row[0] for row in journal.execute("SELECT uid FROM history")}


def _replace(store: Store, new: Journal, given_up: Journal | None) -> list[str]:
    """In this order, a kill at any point loses nothing, and the command can be given again."""
    path, notes = journal_path(store), []
    if given_up and inventory(given_up):
        write_copy(given_up, kept := aside_path(store, "given-up"))
        notes.append(f"What the journal had is kept in {kept}. `frus-threats labels merge` would bring it back.")
    if path.exists() and path.stat().st_size:
        backup_folder(store).mkdir(exist_ok=True)
        shutil.move(path, kept := aside_path(store, "replaced"))
        notes.append(f"The file that was in its place is now {kept}.")
    # SQLite would apply the old file's unfinished transaction to the new one.
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    write_copy(new, path)
    start_backup(store, new)
    return notes
