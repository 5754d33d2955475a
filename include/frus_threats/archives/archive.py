"""What the pipeline needs of an archive."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from frus_threats.settings import Settings
from frus_threats.sources import Source

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Archive:
    open_source: Callable[[Settings], Source]
    # Takes a volume's id, its file and the source's format, and gives the corpus's tables. In them, each document
    # has the address to cite, if there is one.
    read: Callable[[str, bytes, str], dict[str, pa.Table]]
    # Of some volumes, those that another of them replaces.
    superseded: Callable[[Collection[str]], set[str]] = lambda volumes: set()
    # Whether the file is kept beside the rows once they pass the checks, as the last good version.
    keeps_good_file: bool = False
