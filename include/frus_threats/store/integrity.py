"""Finding the files that are not as they were written, and clearing the way for them to be rebuilt."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.files import checksum
from frus_threats.store.store import SET_ASIDE, Damaged, Store

log = logging.getLogger(__name__)


def mend(store: Store) -> None:
    """Sets aside the damaged records that can be rebuilt, which makes their steps due. Raises for any other."""
    found = find_damage(store)
    for damage in found:
        if damage.can_be_rebuilt and damage.record_file.exists():
            log.warning(f"{damage.file} is damaged or missing, and is rebuilt.")
            damage.record_file.replace(damage.record_file.with_suffix(SET_ASIDE))
            damage.file.unlink(missing_ok=True)
    if lost := [str(damage) for damage in found if not damage.can_be_rebuilt]:
        raise FrusError("\n".join(lost))


@contextmanager
def naming_damage(store: Store) -> Iterator[None]:
    """Libraries report a damaged file in many ways, most without its name. So any failure is a reason to look."""
    try:
        yield
    except Exception as error:
        unexplained = error.__cause__ if isinstance(error, FrusError) else error
        suspect = unexplained and not isinstance(unexplained, FrusError | BrokenPipeError)
        if suspect and (found := find_damage(store, thorough=True)):
            raise FrusError("\n".join(map(str, found))) from None
        raise


def find_damage(store: Store, thorough: bool = False) -> list[Damaged]:
    """Unless it is `thorough`, it reads only the files that have been touched since they were written."""
    found = []
    for name in store.names():
        try:
            record = store.record(name)
        except Damaged as damage:
            found.append(damage)
            continue
        if record:
            written = datetime.fromisoformat(record.written_at).timestamp()
            files = ((store.path(record, file), expected) for file, expected in record.checksums.items())
            damaged = [file for file, expected in files if not _is_whole(file, expected, written, thorough)]
            found += [Damaged(file, store.record_file(name), name) for file in damaged[:1]]
    return found


def _is_whole(file: Path, expected: int, written: float, thorough: bool) -> bool:
    if not file.is_file():
        return False
    touched = file.stat().st_mtime > written
    if not (touched or thorough):
        return True
    whole = checksum(file) == expected
    if whole == touched and os.access(file, os.W_OK):
        # The file's time keeps the finding: a sound copy is not read again, and a quick look finds a damaged file.
        os.utime(file, (written - 1, written - 1) if whole else None)
    return whole
