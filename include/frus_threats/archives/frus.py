"""Foreign Relations of the United States: its two formats, what its ids say, and its addresses."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from frus_threats.archives.archive import Archive
from frus_threats.corpus.records import Volume, Years
from frus_threats.sources import open_source

if TYPE_CHECKING:
    import pyarrow as pa

SITE = "https://history.state.gov/historicaldocuments"
_YEARS = re.compile(r"[a-z]+(\d{4})(?:-(\d{4}|\d\d))?")
_EDITION = re.compile(r"(.+)Ed(\d+)")


def read_tables(volume_id: str, content: bytes, format: str) -> dict[str, pa.Table]:
    from frus_threats.corpus.tabulate import tabulate

    return tabulate(read_volume(volume_id, content, format))


def read_volume(volume_id: str, content: bytes, format: str = "tei") -> Volume:
    from frus_threats.corpus.html import read_site
    from frus_threats.corpus.tei import read_tei

    volume = (read_site if format == "html" else read_tei)(volume_id, content, covered_years(volume_id))
    for document in volume.documents:
        document.url = f"{SITE}/{volume_id}/{document.id}"
    return volume


def covered_years(volume: str) -> Years:
    """The years in an id such as "frus1961-63v06" or "frus1993-00v15"."""
    years = _YEARS.match(volume)
    if not years:
        return None, None
    first = int(years[1])
    return first, first + (int(years[2] or first) - first) % 100


def earlier_editions(volumes: Collection[str]) -> set[str]:
    """A second edition, such as frus1977-80v09Ed2, prints the documents of the first again."""
    later = [(edition[1], int(edition[2])) for edition in map(_EDITION.fullmatch, volumes) if edition]
    return {f"{first}Ed{number}" if number > 1 else first for first, last in later for number in range(1, last)}


FRUS = Archive(open_source, read_tables, earlier_editions)
