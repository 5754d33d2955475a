"""A user's own documents, in a sheet or a folder. They are cited by the user's addresses, or by none."""

from typing import TYPE_CHECKING

from frus_threats.archives.archive import Archive
from frus_threats.archives.own.source import OwnSource

if TYPE_CHECKING:
    import pyarrow as pa


def read_tables(volume: str, content: bytes, format: str) -> dict[str, pa.Table]:
    from frus_threats.archives.own.records import OwnVolume
    from frus_threats.archives.own.tabulate import tabulate

    return tabulate(volume, OwnVolume.from_bytes(content))


OWN = Archive(OwnSource, read_tables, keeps_good_file=True)
