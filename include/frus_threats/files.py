"""Writing a file so that it is there whole or not at all, and deleting old ones."""

import hashlib
import os
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(content)
        put_in_place(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def put_in_place(finished: Path, path: Path) -> None:
    flush(finished)
    finished.replace(path)
    flush(path.parent)


def named_like(folder: Path, pattern: str, glob: str = "*") -> set[Path]:
    """The entries whose whole name matches. A home may hold a user's files too, so nothing else is ever deleted."""
    return {path for path in folder.glob(glob) if re.fullmatch(pattern, path.name) and not path.is_symlink()}


def delete_old(paths: Iterable[Path], seconds: float) -> int:
    """Deletes the files and folders that have not changed for so long, and counts them."""
    deleted = 0
    for path in paths:
        # Another task may finish with a file, and remove it, meanwhile.
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > seconds:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
                deleted += 1
    return deleted


def checksum(path: Path) -> int:
    return zlib.crc32(path.read_bytes())


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def remembered_sha256(path: Path) -> str:
    """For a file that one process asks about again and again."""
    return _sha256_as_of(path, path.stat().st_ctime_ns)


@cache
def _sha256_as_of(path: Path, changed_at: int) -> str:
    return sha256(path)


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
