"""Where the tests and benchmarks find real volumes. `make volumes` runs this, to fetch them from FRUS_SOURCE.

usage: python tests/real_volumes.py [--tested]        (--tested: only those that the tests read)
"""

import lzma
import sys
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.settings import Settings
from frus_threats.sources import SourceUnavailable, open_source
from frus_threats.store import write_whole

ROOT = Path(__file__).resolve().parents[1]
FETCHED = ROOT / "volumes"
# The maintainers' reference files, with the volumes as they were in 2016.
SHARED = ROOT.parent / "shared"
FOLDER = SHARED / "frus" / "volumes" if (SHARED / "frus" / "volumes").is_dir() else FETCHED

TESTED = [
    f"frus{volume}"
    for volume in ("1958-60v08", "1958-60v19", "1961-63v06", "1961-63v15", "1961-63v22", "1969-76v01", "1969-76ve13")
]
BENCHMARKED = Path(__file__).with_suffix(".txt").read_text().split()


def volume_file(volume, folder=FOLDER):
    return folder / f"{volume}.xml.xz"


def absent(volumes, folder=FOLDER):
    return [volume for volume in volumes if not volume_file(volume, folder).is_file()]


def fetch(volumes, folder):
    """Fetches those that the folder lacks. One bad volume does not stop the others."""
    source = open_source(Settings.load())
    if source.format != "tei":
        raise FrusError("The tests and benchmarks read TEI. Set FRUS_SOURCE to github or to a folder.")
    wanted = absent(volumes, folder)
    versions = source.listing(wanted.__contains__) if wanted else {}
    for volume, version in versions.items():
        try:
            write_whole(volume_file(volume, folder), lzma.compress(source.fetch(volume, version), preset=1))
            print(f"fetched {volume}", flush=True)
        except SourceUnavailable:
            raise
        except FrusError as error:
            print(error, file=sys.stderr)
    if missing := absent(volumes, folder):
        raise FrusError(f"These could not be fetched from {source.description}: {', '.join(missing)}.")
    print(f"{folder} has all {len(volumes)} volumes.")


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["--tested"]):
        sys.exit(__doc__)
    try:
        fetch(TESTED if sys.argv[1:] else BENCHMARKED, FETCHED)
    except FrusError as error:
        sys.exit(str(error))
