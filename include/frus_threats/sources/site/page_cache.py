"""The pages of a crawl, kept as they arrive so that it can resume."""

import gzip
import shutil
import time
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, Timeout

from frus_threats.files import named_like
from frus_threats.store import Store, digest, write_whole

DAY = 24 * 3600
# A finished crawl stays a day, since the task may yet be killed before it has stored the volume.
FINISHED_SECONDS, UNFINISHED_SECONDS = DAY, 30 * DAY
_FINISHED = "finished"


class PageCache:
    """Pages belong to one version of a volume: those of another are never mixed in."""

    def __init__(self, folder: Path, volume: str, version: str) -> None:
        self._folder = folder / volume / digest(version)

    def __len__(self) -> int:
        return sum(1 for _ in self._folder.glob("*.html.gz"))

    def get(self, path: str) -> bytes | None:
        file = self._file(path)
        return gzip.decompress(file.read_bytes()) if file.exists() else None

    def put(self, path: str, body: bytes) -> None:
        write_whole(self._file(path), gzip.compress(body, 6))

    def finish(self) -> None:
        if not (self._folder / _FINISHED).exists():
            write_whole(self._folder / _FINISHED, b"")

    def _file(self, path: str) -> Path:
        return self._folder / f"{digest(path)}.html.gz"


def crawl_lock(store: Store, volume: str) -> BaseFileLock:
    return store.lock(f"site/pages/{volume}")


def prune(folder: Path, store: Store) -> None:
    """Deletes old crawls, of every volume that is not being crawled now."""
    for volume in folder.glob("*"):
        with suppress(Timeout), crawl_lock(store, volume.name).acquire(blocking=False):
            for crawl in named_like(volume, "[0-9a-f]{16}", "*/"):
                allowed = FINISHED_SECONDS if (crawl / _FINISHED).exists() else UNFINISHED_SECONDS
                if time.time() - crawl.stat().st_mtime > allowed:
                    shutil.rmtree(crawl)
