"""The real volumes of every era, for the checks of correspondents and mentions."""

import lzma
from collections.abc import Iterator
from pathlib import Path

from archives import SHARED

from frus_threats.archives.frus import read_volume
from frus_threats.corpus.records import Volume

ERAS = ("before 1914", "1914-45", "later")
EXPECTED = Path(__file__).with_name("expected")


def era_of(volume: str) -> str:
    """By the first year in the volume's id."""
    year = int(volume[4:8])
    return ERAS[(year >= 1914) + (year > 1945)]


def read_volumes(only: set[str] | None = None) -> Iterator[Volume]:
    for file in sorted([*SHARED.glob("*.xz"), *SHARED.with_name("early-volumes").glob("*.xz")]):
        volume = file.name.removesuffix(".xml.xz")
        if only is None or volume in only:
            yield read_volume(volume, lzma.decompress(file.read_bytes()))
