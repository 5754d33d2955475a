"""What all sources have in common."""

import logging
import re
from collections.abc import Callable
from typing import Literal, Protocol

from frus_threats.errors import FrusError

log = logging.getLogger("frus_threats.sources")

MAX_VOLUME_BYTES = 64 * 2**20
OTHER_SOURCES = "Set FRUS_SOURCE to a folder of TEI volumes, or try `make demo`, which needs no network."
# Ids end up in file names and addresses.
_SAFE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}")

Format = Literal["tei", "html", "own"]
Wanted = Callable[[str], bool]


class SourceUnavailable(FrusError):
    """The whole source is down or refuses us, so there is no point in asking it for another volume."""


class Source(Protocol):
    """A source holds no connection or lock between calls, so a forked process may use it."""

    description: str
    format: Format

    def listing(self, wanted: Wanted) -> dict[str, str]:
        """The version of every wanted volume that the source has: all of them, or an error."""

    def fetch(self, volume: str, version: str) -> bytes:
        """The whole of that version of the volume, or an error that names the fault."""


def is_safe_id(name: str) -> bool:
    return _SAFE_ID.fullmatch(name) is not None and ".." not in name


def require_safe_id(volume: str) -> None:
    if not is_safe_id(volume):
        raise FrusError(f"{volume!r} is not a volume id.")


def is_listed(volume: str, wanted: Wanted) -> bool:
    if not wanted(volume):
        return False
    if not is_safe_id(volume):
        log.warning("Left out %r: a volume id has only letters, digits, '-', '_' and '.'.", volume)
    return is_safe_id(volume)
