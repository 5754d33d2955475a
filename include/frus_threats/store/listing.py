"""Listing the records, of which the whole archive has ten thousand, and which every step asks for."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from frus_threats.store.record import Record

# A second change within one tick of a file system's clock leaves a folder's time as it was.
LONGEST_TICK_NS = 2 * 10**9


class _Listing(NamedTuple):
    changed_at: int
    records: dict[str, Record]
    folders: list[str]


_listings: dict[Path, _Listing] = {}


def records_under(folder: Path, prefix: str, read: Callable[[str], Record | None]) -> dict[str, Record]:
    """By name, which is `prefix` and then the path in the folder.

    Records are only renamed into place, so a folder is read again only if it has changed.
    """
    try:
        # Opened first, since only then does a network file system ask its server for the folder's time.
        with os.scandir(folder) as entries:
            now, changed_at = time.time_ns(), folder.stat().st_ctime_ns
            if not (listing := _listings.get(folder)) or listing.changed_at != changed_at:
                listing = _read(entries, changed_at, prefix, read)
                if now - changed_at > LONGEST_TICK_NS:
                    _listings[folder] = listing
    except FileNotFoundError, NotADirectoryError:
        return {}
    found = dict(listing.records)
    for name in listing.folders:
        found |= records_under(folder / name, f"{prefix}{name}/", read)
    return found


def _read(
    entries: Iterable[os.DirEntry[str]], changed_at: int, prefix: str, read: Callable[[str], Record | None]
) -> _Listing:
    is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
    files = (name for name in is_folder if name.endswith(".json") and not is_folder[name])
    names = (prefix + name.removesuffix(".json") for name in files)
    records = {name: record for name in names if (record := read(name))}
    return _Listing(changed_at, records, [*filter(is_folder.get, is_folder)])
