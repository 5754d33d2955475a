"""Listing the records, of which the whole archive has ten thousand, and which every step asks for."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from frus_threats.store.record import Record

# A second change within one tick of a file system's clock leaves a folder's time as it was.
LONGEST_TICK_NS = 2 * 10**9


class _Listing(NamedTuple):
    # Each time is that of the last change, or None if that was too recent to go by.
    changed_at: int | None
    records: dict[str, Record]
    records_changed_at: dict[str, int | None]
    folders: list[str]


_listings: dict[Path, _Listing] = {}
_NONE = _Listing(None, {}, {}, [])


def records_under(folder: Path, prefix: str, read: Callable[[str], Record | None]) -> dict[str, Record]:
    """By name, which is `prefix` and then the path in the folder.

    Records are only renamed into place, so a folder is looked through again only if it has changed.
    """
    try:
        # Opened first, since only then does a network file system ask its server for the folder's time.
        with os.scandir(folder) as entries:
            listing, changed_at = _listings.get(folder, _NONE), _settled(folder)
            if changed_at is None or listing.changed_at != changed_at:
                listing = _listings[folder] = _read(entries, changed_at, prefix, read, listing)
    except FileNotFoundError, NotADirectoryError:
        return {}
    found = dict(listing.records)
    for name in listing.folders:
        found |= records_under(folder / name, f"{prefix}{name}/", read)
    return found


def _settled(file: Path | os.DirEntry[str]) -> int | None:
    now = time.time_ns()
    with suppress(FileNotFoundError):
        if now - (changed_at := file.stat().st_ctime_ns) > LONGEST_TICK_NS:
            return changed_at
    return None


def _read(
    entries: Iterable[os.DirEntry[str]],
    changed_at: int | None,
    prefix: str,
    read: Callable[[str], Record | None],
    before: _Listing,
) -> _Listing:
    listing = _Listing(changed_at, {}, {}, [])
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            listing.folders.append(entry.name)
        elif entry.name.endswith(".json"):
            name, settled = prefix + entry.name.removesuffix(".json"), _settled(entry)
            is_same = settled is not None and before.records_changed_at.get(name) == settled
            if record := before.records[name] if is_same else read(name):
                listing.records[name], listing.records_changed_at[name] = record, settled
    return listing
