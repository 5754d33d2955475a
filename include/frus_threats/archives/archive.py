"""What the pipeline needs of an archive."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from frus_threats.corpus.records import Volume
from frus_threats.settings import Settings
from frus_threats.sources import Source


@dataclass(frozen=True)
class Archive:
    open_source: Callable[[Settings], Source]
    # Takes a volume's id, its file and the source's format. It gives each document the address to cite, if it has one.
    read: Callable[[str, bytes, str], Volume]
    # Of some volumes, those that another of them replaces.
    superseded: Callable[[Collection[str]], set[str]] = lambda volumes: set()
