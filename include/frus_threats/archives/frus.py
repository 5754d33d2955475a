"""Foreign Relations of the United States: its two formats, the years in its ids, and its addresses."""

import re

from frus_threats.corpus.html import read_site
from frus_threats.corpus.records import Volume, Years
from frus_threats.corpus.tei import read_tei

READERS = {"tei": read_tei, "html": read_site}
SITE = "https://history.state.gov/historicaldocuments"
_YEARS = re.compile(r"[a-z]+(\d{4})(?:-(\d{4}|\d\d))?")


def read_volume(volume_id: str, content: bytes, format: str = "tei") -> Volume:
    volume = READERS[format](volume_id, content, covered_years(volume_id))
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
