"""A record: the small JSON file that names an output, and says what it was made from."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Record[Info = Any]:
    name: str
    # Changes whenever the content may have. This is what the steps downstream see.
    key: str
    folder: str
    written_at: str
    # The columns that each table had when it was written, so that old files outlive a new declaration.
    tables: dict[str, list[str]]
    # Set when all rows are of one volume: publishing then replaces that volume's rows and no others.
    volume: str | None
    # Names of other records, with the keys that they must have for these rows to be shown.
    requires: dict[str, str]
    info: Info
    # A hash of the step's inputs and code when it last ran.
    made_from: str
    # The CRC-32 of each file.
    checksums: dict[str, int]
