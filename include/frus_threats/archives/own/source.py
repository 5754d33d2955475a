"""The sheets and folders that the collections file names, each as one volume."""

import os
from contextlib import suppress
from pathlib import Path

from frus_threats.collections import OwnFiles, own_sources
from frus_threats.errors import FrusError
from frus_threats.files import sha256
from frus_threats.settings import Settings
from frus_threats.sources.base import Format, Wanted
from frus_threats.steps.code_hash import module_hash
from frus_threats.store import Store, digest
from frus_threats.store.datasets import CORPUS

# What Word and Windows leave in a folder.
LITTER = (".", "~$", "thumbs.db", "desktop.ini", "__macosx")


class OwnSource:
    format: Format = "own"
    description = "your own documents"

    def __init__(self, settings: Settings) -> None:
        self.store = Store(settings)
        self.volumes = own_sources(settings)

    def listing(self, wanted: Wanted) -> dict[str, str]:
        return {volume: _version(files) for volume, files in self.volumes.items() if wanted(volume)}

    def fetch(self, volume: str, version: str) -> bytes:
        from frus_threats.archives.own.gathering import gather
        from frus_threats.archives.own.records import OwnVolume

        if not (files := self.volumes.get(volume)):
            raise FrusError(f"{volume} is no longer in the collections file.")
        gathered = gather(files, OwnVolume.last_good(self.store, CORPUS.get(self.store, volume)).documents)
        if _version(files) != version:
            raise FrusError(f"{files.path} changed while it was being read. The next run will read it.")
        return gathered.to_bytes()


def files_hash(files: OwnFiles) -> str:
    """A hash of the files and of how they are to be read. It does not depend on where they are."""
    listed = files_in(files.path) if files.path.is_dir() else {"": files.path}
    hashes = [(name, _sha256(path)) for name, path in listed.items()]
    return digest(hashes, files.metadata and _sha256(files.metadata), files.columns, files.day_first, files.first_year)


def files_in(folder: Path) -> dict[str, Path]:
    """By their path within the folder. A folder that is a link or cannot be listed is among them, to be named."""
    found: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=lambda error: found.append(error.filename)):
        folders[:] = [name for name in folders if not name.lower().startswith(LITTER)]
        names += [name for name in folders if Path(parent, name).is_symlink()]
        found.extend(f"{parent}/{name}" for name in names if not name.lower().startswith(LITTER))
    return {path.removeprefix(f"{folder}/"): Path(path) for path in sorted(found)}


def _version(files: OwnFiles) -> str:
    return digest(files_hash(files), module_hash("frus_threats.archives.own.gathering"))


def _sha256(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            return sha256(path)
    # Reading it names the cause.
    return "unreadable"
