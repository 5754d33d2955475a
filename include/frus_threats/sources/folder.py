"""A folder of <volume>.xml or <volume>.xml.xz files."""

import hashlib
import io
import lzma
import re
from collections import defaultdict
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.sources.base import (
    MAX_VOLUME_BYTES,
    Format,
    SourceUnavailable,
    Wanted,
    is_listed,
    require_safe_id,
)

_FILE_NAME = re.compile(r"([^.].*)\.xml(\.xz)?", re.IGNORECASE)


class FolderSource:
    format: Format = "tei"

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.description = f"the folder {folder}"

    def listing(self, wanted: Wanted) -> dict[str, str]:
        return {volume: _version_on_disk(files) for volume, files in self._files().items() if is_listed(volume, wanted)}

    def fetch(self, volume: str, version: str) -> bytes:
        require_safe_id(volume)
        files = self._files().get(volume)
        if not files:
            raise FrusError(f"{volume} was withdrawn: it is no longer in {self.description}.")
        stored = [_read(file) for file in files]
        if _version(stored) != version:
            raise FrusError(f"{files[0]} changed between listing and reading. The next run will read it.")
        contents = {_unpack(file, content) for file, content in zip(files, stored, strict=True)}
        if len(contents) > 1:
            raise FrusError(f"{' and '.join(file.name for file in files)} in {self.description} differ. Keep one.")
        return contents.pop()

    def _files(self) -> dict[str, list[Path]]:
        try:
            paths = sorted(self.folder.iterdir())
        except OSError as error:
            raise SourceUnavailable(
                f"Cannot read {self.description}: {error.strerror}. "
                "FRUS_SOURCE must be github, site, or a folder of <volume>.xml or <volume>.xml.xz files."
            ) from error
        files = defaultdict(list)
        for path in paths:
            if name := _FILE_NAME.fullmatch(path.name):
                files[name[1]].append(path)
        return files


def _version_on_disk(files: list[Path]) -> str:
    try:
        return _version([_read(file) for file in files])
    except FrusError:
        # One bad file must not hide the others. Fetching it names the cause.
        return "unreadable"


def _version(stored: list[bytes]) -> str:
    return hashlib.sha256(b"".join(stored)).hexdigest()


def _read(file: Path) -> bytes:
    try:
        if not file.is_file():
            raise FrusError(f"{file} is not a file.")
        _check_size(file, file.stat().st_size)
        return file.read_bytes()
    except OSError as error:
        raise FrusError(f"Cannot read {file}: {error.strerror}.") from error


def _unpack(file: Path, stored: bytes) -> bytes:
    if file.suffix.lower() != ".xz":
        return stored
    try:
        with lzma.open(io.BytesIO(stored)) as packed:
            content = packed.read(MAX_VOLUME_BYTES + 1)
    except (lzma.LZMAError, EOFError, MemoryError) as error:
        raise FrusError(f"{file} is not a whole xz file: {error}") from error
    _check_size(file, len(content))
    return content


def _check_size(file: Path, size: int) -> None:
    if size > MAX_VOLUME_BYTES:
        raise FrusError(f"{file} holds more than the limit of {MAX_VOLUME_BYTES // 2**20} MB for a volume.")
