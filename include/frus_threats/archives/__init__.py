"""Where a collection's documents come from. Each archive has a source, a reader and a way to cite."""

from frus_threats.archives.archive import Archive
from frus_threats.archives.frus import FRUS
from frus_threats.archives.own import OWN

__all__ = ["ARCHIVES", "Archive"]

ARCHIVES: dict[str, Archive] = {"frus": FRUS, "own": OWN}
